// Schedules for kernels that compute each pixel on its own, with all its channels.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow {

struct PerPixel {
  /// Over (x, y, c).
  Func output;
  /// 0 if their number is known only at run time.
  int channels = 0;
  /// Whether the output holds several such groups of channels, each computed on its own.
  bool in_groups = false;
  /// Funcs that the channels of a pixel, or of its group, share.
  std::vector<Func> shared = {};
  /// Pixels for each GPU thread. A light kernel needs 4, which takes padding, to keep memory busy.
  int run = 1;
  /// False for a caller's image, which has no padding to write to.
  bool padded = true;
  /// Strides that the CPU handles much faster, if there are such.
  Expr is_dense = {};
};

void schedule_gpu(PerPixel& stages, Schedule& schedule);
void schedule_cpu(PerPixel& stages, Schedule& schedule);

/// Unrolls `c` over one group of an output's channels. The loop over groups is `group`.
void split_into_groups(Func output, int channels);
inline const Var group("group");

/// Gives each GPU thread `run` pixels of a row, in a loop named `x`.
void spread_over_gpu(Func output, Schedule& schedule, int run = 1);
/// Splits the rows among the CPU's threads. Within a task, the loop over rows is named `y`.
void spread_over_cpu(Func output, Schedule& schedule);

}  // namespace haliflow
