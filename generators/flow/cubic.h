#pragma once

#include <vector>

#include "generators/vocabulary.h"

namespace haliflow {

/// Weights on consecutive pixels along one axis.
struct Taps {
  Expr first;
  std::vector<Expr> weights;
};

/// Catmull-Rom interpolation at `position`, along an axis of `size` pixels.
struct Cubic {
  Cubic(const Expr& position, const Expr& size) {
    // Further out, every tap reads the edge pixel anyway.
    const Expr near = clamp(position, -1.0F, cast<float>(size));
    const Expr t = near - floor(near);
    const Expr first = cast<int>(floor(near)) - 1;
    value = {first,
             {t * (t * (1.0F - 0.5F * t) - 0.5F), t * t * (1.5F * t - 2.5F) + 1.0F,
              t * (t * (2.0F - 1.5F * t) + 0.5F), t * t * (0.5F * t - 0.5F)}};
    slope = {first,
             {t * (2.0F - 1.5F * t) - 0.5F, t * (4.5F * t - 5.0F), t * (4.0F - 4.5F * t) + 0.5F,
              t * (1.5F * t - 1.0F)}};
  }

  Taps value;
  /// The derivative of the interpolating curve.
  Taps slope;
};

inline Expr filter(const Func& image, const Taps& across, const Taps& down) {
  return sum_of(static_cast<int>(down.weights.size()), [&](int j) {
    return down.weights[j] * sum_of(static_cast<int>(across.weights.size()), [&](int i) {
             return across.weights[i] * image(across.first + i, down.first + j, c);
           });
  });
}

}  // namespace haliflow
