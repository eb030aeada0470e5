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
  /// Funcs of (x, y) that the channels share.
  std::vector<Func> shared = {};
  /// False for a caller's image, which has no padding to write to.
  bool padded = true;
  /// Strides that the CPU handles much faster, if there are such.
  Expr is_dense = {};
};

void schedule_gpu(PerPixel& stages, Schedule& schedule);
void schedule_cpu(PerPixel& stages, Schedule& schedule);

/// Gives each GPU thread one pixel, in a loop named `x`.
void spread_over_gpu(Func output);
/// Splits the rows among the CPU's threads. Within a task, the loop over rows is named `y`.
void spread_over_cpu(Func output);

}  // namespace haliflow
