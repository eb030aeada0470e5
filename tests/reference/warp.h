// The stages before and after a warp's iterations.
#pragma once

#include "tests/reference/plane.h"

namespace haliflow::reference {

/// Both give the slope along x, the slope along y and the offset.
Stack linearize_brightness(const Stack& images, const Stack& flow);
Stack linearize_normalised(const Stack& images, const Stack& flow, double damping);

Stack weighted_median(const Stack& primal, const Stack& terms, const Plane& image, int spacing);

}  // namespace haliflow::reference
