// Stands in for the built-in operations, in the generator of a user's expression.

#include "generators/array/operation.h"

namespace haliflow::array {

Map map_named(const std::string& /*name*/) {
  return {
      [](const Operands& in) { return saturate(in.result, fused(in[0], in[1], in.parameters)); }};
}

Fold fold_named(const std::string& /*name*/) {
  return {Fold::Kind::sum, fused, Fold::Second::operand};
}

}  // namespace haliflow::array
