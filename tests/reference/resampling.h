#pragma once

#include "tests/reference/plane.h"

namespace haliflow::reference {

double bilinear(const Plane& plane, double x, double y);
/// Catmull-Rom.
double bicubic(const Plane& plane, double x, double y);

/// Centred, with a tent filter two output pixels wide.
Plane reduce(const Plane& source, int width, int height);
Plane texture(const Plane& image, double smoothing);

}  // namespace haliflow::reference
