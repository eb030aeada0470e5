// The operations that give a few numbers.

#include "generators/array/operation.h"

namespace haliflow::array {
namespace {

/// A GPU is slow with narrow integers.
Expr widened(const Expr& value) {
  return value.type().bits() < 32 ? Halide::cast<int>(value) : value;
}

Expr magnitude(const Expr& a, const Expr& /*b*/) {
  return a.type().is_uint() ? a : abs(widened(a));
}

Expr wide_distance(const Expr& a, const Expr& b) {
  return a.type().is_float() ? distance(Halide::cast<double>(a), Halide::cast<double>(b))
                             : distance(a, b);
}

/// Of a sample or of a difference of two. Bytes have squares that fit an integer lane.
Expr squared(const Expr& value, const Expr& sample) {
  const Expr real = Halide::cast<double>(value);
  return sample.type().bits() == 8 ? widened(value) * widened(value) : exactly(real * real);
}

}  // namespace

Fold fold_named(const std::string& name) {
  using Kind = Fold::Kind;
  using enum Fold::Second;
  const auto fold = [](Kind kind, const std::function<Expr(const Expr&, const Expr&)>& term,
                       Fold::Second second = unused) {
    return Fold{kind, [term](const Expr& a, const Expr& b, const auto&) { return term(a, b); },
                second};
  };
  const auto value = [](const Expr& a, const Expr&) { return a; };
  const std::map<std::string, Fold> folds = {
      {"sum", fold(Kind::sum, value)},
      {"absolute_sum", fold(Kind::sum, magnitude)},
      {"squared_sum", fold(Kind::sum, [](const Expr& a, const Expr&) { return squared(a, a); })},
      {"largest", fold(Kind::greatest, magnitude)},
      {"non_zeros", fold(Kind::sum, [](const Expr& a,
                                       const Expr&) { return !exactly(a == cast(a.type(), 0)); })},
      {"absolute_distance", fold(Kind::sum, wide_distance, operand)},
      {"squared_distance",
       fold(
           Kind::sum, [](const Expr& a, const Expr& b) { return squared(wide_distance(a, b), a); },
           operand)},
      {"largest_distance", fold(Kind::greatest, wide_distance, operand)},
      {"extremes", fold(Kind::extremes, value)},
      {"masked_extremes", fold(Kind::extremes, value, mask)}};
  return folds.at(name);
}

}  // namespace haliflow::array
