// The partial results of folds, as Tuples of doubles: a sum, or a least value and its first index.
#pragma once

#include <limits>

#include "generators/array/arithmetic.h"
#include "generators/vocabulary.h"

namespace haliflow::array {

inline Expr infinity() {
  return Expr(std::numeric_limits<double>::infinity());
}

inline Tuple merged(const Tuple& a, const Tuple& b) {
  if (a.size() == 1) {
    return Tuple(exactly(a[0] + b[0]));
  }
  return select(exactly(b[0] < a[0]) || (!exactly(a[0] < b[0]) && exactly(b[1] < a[1])), b, a);
}

inline Tuple neutral(size_t size) {
  return size == 1 ? Tuple(Expr(0.0)) : Tuple(infinity(), infinity());
}

/// Defines `result(where)` as the merger of `part` over its reduction domain.
inline void merge_into(Func& result, const std::vector<Var>& where, const Tuple& part) {
  result(where) = neutral(part.size());
  result(where) = merged(elements(result(where)), part);
}

}  // namespace haliflow::array
