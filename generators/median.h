#pragma once

#include <limits>

#include "generators/vocabulary.h"

namespace haliflow {

/// The points of a 3x3 grid about (x, y).
struct SparseGrid {
  static constexpr int kTaps = 9;

  Expr read(const Halide::ImageParam& planes, int tap, const Expr& plane) const {
    return overread(planes, column(tap), row(tap), plane);
  }
  Expr has(int tap) const { return is_inside(column(tap), row(tap), width, height); }
  Expr column(int tap) const { return x + (tap % 3 - 1) * spacing; }
  Expr row(int tap) const { return y + (tap / 3 - 1) * spacing; }

  Expr spacing;
  Expr width;
  Expr height;
};

/// The least value that has half of the weight at or below it. All are floats.
inline Expr weighted_median(const std::vector<Expr>& values, const std::vector<Expr>& weights) {
  const auto count = static_cast<int>(values.size());
  std::vector<Expr> weight_up_to = weights;
  for (int i = 0; i < count; ++i) {
    for (int j = i + 1; j < count; ++j) {
      const Expr in_order = values[i] <= values[j];
      weight_up_to[j] += select(in_order, weights[i], 0.0F);
      weight_up_to[i] += select(in_order, 0.0F, weights[j]);
    }
  }
  const Expr half = 0.5F * sum_of(count, [&](int i) { return weights[i]; });
  const Expr none = std::numeric_limits<float>::max();
  Expr least = none;
  for (int i = 0; i < count; ++i) {
    least = min(least, select(weight_up_to[i] >= half, values[i], none));
  }
  return least;
}

}  // namespace haliflow
