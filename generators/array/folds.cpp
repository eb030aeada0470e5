// The operations that give a few numbers.

#include "generators/array/operation.h"

namespace haliflow::array {
namespace {

/// Bytes have squares that fit an integer lane.
Expr squared(const Expr& magnitude) {
  const Expr real = Halide::cast<double>(magnitude);
  return magnitude.type().bits() == 8 ? widening_mul(magnitude, magnitude) : exactly(real * real);
}

Expr wide_distance(const Expr& a, const Expr& b) {
  return a.type().is_float() ? distance(Halide::cast<double>(a), Halide::cast<double>(b))
                             : distance(a, b);
}

}  // namespace

Fold fold_named(const std::string& name) {
  using Kind = Fold::Kind;
  const auto fold = [](Kind kind, const std::function<Expr(const Expr&, const Expr&)>& term,
                       bool is_masked = false) {
    return Fold{kind, [term](const Expr& a, const Expr& b, const auto&) { return term(a, b); },
                is_masked};
  };
  const auto value = [](const Expr& a, const Expr&) { return a; };
  const auto magnitude = [](const Expr& a, const Expr&) { return a.type().is_uint() ? a : abs(a); };
  const std::map<std::string, Fold> folds = {
      {"sum", fold(Kind::sum, value)},
      {"absolute_sum", fold(Kind::sum, magnitude)},
      {"squared_sum",
       fold(Kind::sum, [&](const Expr& a, const Expr& b) { return squared(magnitude(a, b)); })},
      {"largest", fold(Kind::extremes, magnitude)},
      {"non_zeros", fold(Kind::sum, [](const Expr& a,
                                       const Expr&) { return !exactly(a == cast(a.type(), 0)); })},
      {"absolute_distance", fold(Kind::sum, wide_distance)},
      {"squared_distance",
       fold(Kind::sum, [](const Expr& a, const Expr& b) { return squared(wide_distance(a, b)); })},
      {"largest_distance", fold(Kind::extremes, wide_distance)},
      {"extremes", fold(Kind::extremes, value)},
      {"masked_extremes", fold(Kind::extremes, value, true)}};
  return folds.at(name);
}

}  // namespace haliflow::array
