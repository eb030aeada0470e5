// Farneback (2003), section 3: each pixel's equations for the flow, and their solution.
#pragma once

#include "generators/farneback/sizes.h"
#include "generators/vocabulary.h"
#include "schedules/farneback/equations.h"

namespace haliflow {

/// Pixel (x, y)'s share of the normal equations G flow = h, as Gxx, Gyy, Gxy, hx and hy. `first`
/// and `second` are from FarnebackExpand. `inertia` is the weight of a demand to keep the flow as
/// it is. The first and last rows repeat above and below.
inline EquationStages pixel_equations(const Halide::ImageParam& first,
                                      const Halide::ImageParam& second,
                                      const Halide::ImageParam& flow, const Expr& width,
                                      const Expr& inertia) {
  const Expr height = first.height();
  const Expr row = clamp(y, 0, height - 1);
  const Expr u = overread(flow, x, y, 0);
  const Expr v = overread(flow, x, y, 1);

  // The left tap stops one short of the edge, so that the right one is always its neighbour in
  // memory.
  const Expr to_x = clamp(x + u, 0.0F, cast<float>(width - 1));
  const Expr to_y = clamp(row + v, 0.0F, cast<float>(height - 1));
  const Expr left = max(min(cast<int>(to_x), width - 2), 0);
  const Expr top = clamp(cast<int>(to_y), 0, height - 1);
  Func landing("landing");
  // As bits, or Halide would learn their bounds and clamp them again for each tap.
  const auto hidden = [](const Expr& index) { return Halide::reinterpret<float>(index); };
  landing(x, y) = {hidden(left), hidden(top), hidden(min(top + 1, height - 1)),
                   to_x - left,  to_y - top,  lands_inside(x + u, row + v, width, height)};

  const Expr coefficient = unsafe_promise_clamped(c, 0, kCoefficients - 1);
  const Tuple at = landing(x, y);
  const auto index = [&](int element) { return Halide::reinterpret<int>(at[element]); };
  const auto along = [&](const Expr& source_row) {
    const auto tap = [&](int dx) {
      return second(unsafe_promise_clamped(index(0) + dx, 0, width - 1),
                    unsafe_promise_clamped(source_row, 0, height - 1), coefficient);
    };
    return mix(tap(0), tap(1), at[3]);
  };
  // A pixel that leaves the picture is compared with itself, which asks for the flow that it has.
  const Expr own = overread(first, x, y, coefficient);
  const Expr other = select(at[5], mix(along(index(1)), along(index(2)), at[4]), own);
  Func paired("paired");
  paired(x, y, c) = own + select(c < 2, -1.0F, 1.0F) * other;

  // The expansions near the border saw repeated pixels, and count for less.
  const auto trust = [](const Expr& distance) {
    return select(distance < 2, 0.14F, distance < 5, 0.4472F, 1.0F);
  };
  const Expr half =
      0.5F * (trust(x) * trust(width - 1 - x)) * (trust(row) * trust(height - 1 - row));
  const Expr axx = paired(x, y, 2) * half;
  const Expr ayy = paired(x, y, 3) * half;
  const Expr axy = paired(x, y, 4) * (0.5F * half);
  const Expr bx = paired(x, y, 0) * half + axx * u + axy * v;
  const Expr by = paired(x, y, 1) * half + axy * u + ayy * v;
  Func equations("equations");
  equations(x, y) = {axx * axx + axy * axy + inertia, ayy * ayy + axy * axy + inertia,
                     (axx + ayy) * axy, axx * bx + axy * by + inertia * u,
                     axy * bx + ayy * by + inertia * v};
  return {{first, second}, width, landing, paired, equations};
}

/// Component `c` of the solution, given the window's mean of each plane. Where there is no texture,
/// `flatness` draws it to zero.
template <typename Mean>
Expr solve_equations(const Mean& mean, const Expr& flatness) {
  // Along a straight edge, the determinant would be all rounding.
  const Expr diagonal = mean(0) * mean(1);
  const Expr determinant = max(diagonal - mean(2) * mean(2), 1e-6F * diagonal);

  const Expr scale = 1.0F / (determinant + flatness);
  return mux(c, {(mean(1) * mean(3) - mean(2) * mean(4)) * scale,
                 (mean(0) * mean(4) - mean(2) * mean(3)) * scale});
}

}  // namespace haliflow
