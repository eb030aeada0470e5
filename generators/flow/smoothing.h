#pragma once

#include "generators/vocabulary.h"

namespace haliflow {

/// `at(0)` mixed with `at(-1)` and `at(1)`, which each have a weight of `smoothing`.
template <typename Samples>
Expr smoothed(const Samples& at, const Expr& smoothing) {
  return at(0) + smoothing * (at(-1) + at(1) - 2 * at(0));
}

}  // namespace haliflow
