#include "generators/array/arithmetic.h"

namespace haliflow::array {

/// Absdiff, threshold and count in one pass: the sum counts the samples for which this holds.
Expr fused(const Expr& a, const Expr& b, const std::vector<Expr>& parameters) {
  return absdiff(a, b) > saturate(a.type(), floor(parameters[0]));
}

}  // namespace haliflow::array
