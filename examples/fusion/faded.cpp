#include "generators/array/arithmetic.h"

namespace haliflow::array {

/// A share of the way from one image to the other. The result is rounded and saturated for us.
Expr fused(const Expr& a, const Expr& b, const std::vector<Expr>& parameters) {
  using Halide::cast;
  return add(cast<float>(a),
             multiply(subtract(cast<float>(b), cast<float>(a)), cast<float>(parameters[0])));
}

}  // namespace haliflow::array
