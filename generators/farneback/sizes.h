#pragma once

namespace haliflow {

/// An expansion's coefficients of x, y, x^2, y^2 and xy.
inline constexpr int kCoefficients = 5;
/// Gxx, Gyy, Gxy, hx and hy of the normal equations G flow = h.
inline constexpr int kEquationPlanes = 5;

}  // namespace haliflow
