#pragma once

#include "haliflow/farneback.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

/// For each level, the five coefficients of x, y, x^2, y^2 and xy.
std::vector<Stack> expansion_pyramid(const Plane& image, const FarnebackOptions& options);
Stack farneback_iteration(const Stack& first, const Stack& second, const Stack& flow,
                          const FarnebackOptions& options);

/// The whole method. `seed` is empty, or u and v.
Stack farneback(const Stack& images, const FarnebackOptions& options, const Stack& seed);

}  // namespace haliflow::reference
