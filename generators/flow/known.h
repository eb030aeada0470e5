#pragma once

#include <bit>

#include "generators/vocabulary.h"

namespace haliflow {

/// Whether a caller's flow has a vector here: finite, and not over 1e9, which marks the unknown.
inline Expr is_known(const Halide::ImageParam& flow, const Expr& column, const Expr& row) {
  return max(magnitude_bits(flow(column, row, 0)), magnitude_bits(flow(column, row, 1))) <=
         std::bit_cast<int32_t>(1e9F);
}

/// A caller's flow, with its edge repeated outside and its unknown vectors zero.
inline Func known_flow(const Halide::ImageParam& flow) {
  const Expr column = clamp(x, 0, flow.width() - 1);
  const Expr row = clamp(y, 0, flow.height() - 1);
  Func known(flow.name() + "_known");
  known(x, y, c) = Halide::reinterpret<float>(
      select(is_known(flow, column, row), Halide::reinterpret<int32_t>(flow(column, row, c)), 0));
  return known;
}

}  // namespace haliflow
