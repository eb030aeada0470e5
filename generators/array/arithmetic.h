// Exact arithmetic on samples, for the array operations and for fused expressions. Integers
// saturate and round to nearest even. Floats keep their NaNs, and no product is fused with a sum.
#pragma once

#include <Halide.h>

#include <vector>

namespace haliflow::array {

using Halide::Expr;
using Halide::Type;

/// Halide's own float operators assume that there is no NaN.
inline Expr exactly(const Expr& value) {
  return Halide::strict_float(value);
}

/// False for a NaN, which on x86 Halide's own <= is not, even when it is strict.
inline Expr at_most(const Expr& a, const Expr& b) {
  return a.type().is_float() ? exactly(a < b) || exactly(a == b) : a <= b;
}

/// NaN gives an integer 0.
inline Expr saturate(Type type, const Expr& value) {
  if (type.is_float() || value.type().is_bool()) {
    return cast(type, value);
  }
  if (!value.type().is_float()) {
    return saturating_cast(type, value);
  }
  // A float cannot hold the limits of an int32.
  const Expr real = type.bits() == 32 ? Halide::cast<double>(value) : value;
  const Expr least = cast(real.type(), type.min());
  const Expr most = cast(real.type(), type.max());
  const Expr raised = select(exactly(real > least), real,
                             type.is_uint() ? least : select(exactly(real < 0), least, 0));
  // A sum this large has no fraction bits. On x86 that is faster than Halide's own rounding.
  const Expr large = real.type().bits() == 32 ? Expr(0x1.8p23F) : Expr(0x1.8p52);
  return cast(type,
              Halide::cast<int>(exactly(select(raised < most, raised, most) + large - large)));
}

inline Expr add(const Expr& a, const Expr& b) {
  return a.type().is_float() ? exactly(a + b) : saturating_add(a, b);
}

inline Expr subtract(const Expr& a, const Expr& b) {
  return a.type().is_float() ? exactly(a - b) : saturating_sub(a, b);
}

inline Expr multiply(const Expr& a, const Expr& b) {
  return a.type().is_float() ? exactly(a * b) : saturating_cast(a.type(), widening_mul(a, b));
}

/// Of the unsigned type, for integers.
inline Expr distance(const Expr& a, const Expr& b) {
  return a.type().is_float() ? abs(exactly(a - b)) : absd(a, b);
}

inline Expr absdiff(const Expr& a, const Expr& b) {
  return saturate(a.type(), distance(a, b));
}

/// Beside a NaN, both give the other operand.
inline Expr lesser(const Expr& a, const Expr& b) {
  return a.type().is_float() ? select(exactly(b < a) || is_nan(a), b, a) : min(a, b);
}

inline Expr greater(const Expr& a, const Expr& b) {
  return a.type().is_float() ? select(exactly(a < b) || is_nan(a), b, a) : max(a, b);
}

/// 255 or 0.
inline Expr as_mask(const Expr& holds) {
  return select(holds, Halide::cast<uint8_t>(255), Halide::cast<uint8_t>(0));
}

/// What the source of a haliflow_add_fused defines: a sample of the result from those of the two
/// images. The parameters are doubles.
Expr fused(const Expr& a, const Expr& b, const std::vector<Expr>& parameters);

}  // namespace haliflow::array
