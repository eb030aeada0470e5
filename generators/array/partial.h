// The partial results of folds, as Tuples of doubles: a sum, a greatest magnitude, or the least and
// the greatest value, each followed by its first index, which is infinite if there is none.
#pragma once

#include <limits>

#include "generators/array/operation.h"

namespace haliflow::array {

inline Expr infinity(int sign = 1) {
  return Expr(sign * std::numeric_limits<double>::infinity());
}

inline Tuple neutral(Fold::Kind kind) {
  return kind == Fold::Kind::extremes ? Tuple(infinity(), infinity(), infinity(-1), infinity())
                                      : Tuple(Expr(0.0));
}

/// For the two kinds that have a single number, of any type. A NaN in `b` is never the greatest.
inline Expr merged(Fold::Kind kind, const Expr& a, const Expr& b) {
  if (kind == Fold::Kind::sum) {
    return exactly(a + b);
  }
  return a.type().is_float() ? select(exactly(a < b), b, a) : max(a, b);
}

inline Tuple merged(Fold::Kind kind, const Tuple& a, const Tuple& b) {
  if (kind != Fold::Kind::extremes) {
    return Tuple(merged(kind, a[0], b[0]));
  }
  const Expr lowers = exactly(b[0] < a[0]) || (!exactly(a[0] < b[0]) && exactly(b[1] < a[1]));
  const Expr raises = exactly(a[2] < b[2]) || (!exactly(b[2] < a[2]) && exactly(b[3] < a[3]));
  return {select(lowers, b[0], a[0]), select(lowers, b[1], a[1]), select(raises, b[2], a[2]),
          select(raises, b[3], a[3])};
}

/// Of `count` parts from `first`, by halves: a GPU's last threads have nothing to do but wait.
inline Tuple merged(Fold::Kind kind, const std::function<Tuple(int)>& part, int count,
                    int first = 0) {
  const int half = count / 2;
  return count == 1 ? part(first)
                    : merged(kind, merged(kind, part, half, first),
                             merged(kind, part, count - half, first + half));
}

}  // namespace haliflow::array
