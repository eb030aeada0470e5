// Schedules that run several steps of a recurrence for each pass over memory.
#pragma once

#include "generators/recurrence.h"
#include "schedules/schedule.h"

namespace haliflow {

void schedule_gpu(Recurrence& recurrence, Schedule& schedule);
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
