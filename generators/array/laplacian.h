#pragma once

#include <array>
#include <vector>

#include "generators/array/operation.h"

namespace haliflow::array {

/// OpenCV's kernel: the second difference along each axis, smoothed along the other. Parameter 0 is
/// the scale and 1 the offset, unless the flags are 0.
inline Expr laplacian(const Operands& in, int size) {
  const std::array<std::vector<int>, 4> bends = {{{-2, 1}, {-2, 1}, {-2, 0, 1}, {-4, -1, 2, 1}}};
  const std::array<std::vector<int>, 4> smooths = {{{1, 0}, {2, 1}, {6, 4, 1}, {20, 15, 6, 1}}};
  const std::vector<int>& bend = bends.at(size / 2);
  const std::vector<int>& smooth = smooths.at(size / 2);
  const int reach = static_cast<int>(bend.size()) - 1;

  const Type type = in[0].type();
  const Type work = type.is_float() ? type : Halide::Int(size <= 5 ? 16 : 32);
  const auto at = [&](int right, int down) { return cast(work, in.neighbour(right, down)); };

  // Taps at the same distances have the same weight.
  Expr total;
  for (int right = 0; right <= reach; ++right) {
    for (int down = 0; down <= reach; ++down) {
      const auto column = [&](int side) {
        return down == 0 ? at(side, 0) : at(side, -down) + at(side, down);
      };
      if (const int weight = bend[right] * smooth[down] + smooth[right] * bend[down]; weight != 0) {
        const Expr term = (right == 0 ? column(0) : column(-right) + column(right)) * weight;
        total = total.defined() ? total + term : term;
      }
    }
  }
  total = exactly(total);
  const Type real = work.is_float() ? work : Halide::Float(32);
  const Expr scaled =
      exactly(cast(real, total) * cast(real, in.parameters[0]) + cast(real, in.parameters[1]));
  return select(in.flags == 0, saturate(in.result, total), saturate(in.result, scaled));
}

}  // namespace haliflow::array
