// Schedules that run several steps of a recurrence for each pass over memory.
#pragma once

#include "generators/recurrence.h"
#include "schedules/schedule.h"

namespace haliflow {

/// Tuning: fused_steps, patch_width, patch_height, max_threads, max_registers.
void schedule_gpu(Recurrence& recurrence, Schedule& schedule);
/// Tuning: fused_steps, tile_width, tile_height.
void schedule_cpu(Recurrence& recurrence, Schedule& schedule);

/// Defines the outputs as left untouched, for a schedule's update and its pass to fill.
inline void declare_outputs(Recurrence& recurrence) {
  recurrence.result(x, y, c) =
      Tuple(std::vector<Expr>(recurrence.initial.outputs(), Halide::undef<float>()));
  if (recurrence.measure.defined()) {
    recurrence.residual() = Halide::undef<int64_t>();
  }
}

}  // namespace haliflow
