#pragma once

#include "haliflow/brox.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

/// The smoothed image, and its derivatives along x and y.
Stack brox_gradients(const Plane& image, double smoothing);
/// One update of the weights, and the sweeps after it. `terms` has three planes for each gradient.
Stack brox_inner_iteration(const Stack& terms, const Stack& flow, const BroxOptions& options);

/// The whole method. `seed` is empty, or u and v.
Stack brox(const Stack& images, const BroxOptions& options, const Stack& seed);

}  // namespace haliflow::reference
