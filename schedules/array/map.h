// Schedules for kernels over rows of the caller's memory, which have no padding. No element is
// computed twice, so that a result may replace its input.
#pragma once

#include <algorithm>

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow::array {

/// In elements, on any CPU.
inline constexpr int kWidestVector = 64;

/// The pixels that a GPU thread takes, from the bytes of the widest element.
inline int run_of(int bytes) {
  return std::max(4, 16 / bytes);
}

/// The width of a row's pieces, which are alike, whole vectors, and at most `most`. Halide would
/// run a whole piece's loop for the few elements of the last.
inline Expr even_piece(const Expr& width, int most) {
  const Expr pieces = (width + most - 1) / most;
  return clamp((width - 1) / (pieces * kWidestVector) + 1, 1, most / kWidestVector) * kWidestVector;
}

struct Mapping {
  Func output;
  /// The output's elements in a pixel.
  int channels = 1;
  int run = 1;
  /// Whether runs can be loaded and stored whole.
  Expr is_plain;
  /// A condition that is worth code of its own, if there is one.
  Expr shortcut = {};
  /// Small Funcs of x.
  std::vector<Func> tables = {};
  /// An input with `reach` pixels around it, if the output reads neighbours.
  Func padded = {};
  int reach = 0;
};

void schedule_gpu(Mapping& stages, Schedule& schedule);
void schedule_cpu(Mapping& stages, Schedule& schedule);

}  // namespace haliflow::array
