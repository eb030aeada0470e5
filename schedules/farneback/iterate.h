#pragma once

#include <vector>

#include "generators/vocabulary.h"
#include "schedules/farneback/equations.h"
#include "schedules/schedule.h"

namespace haliflow {

/// All but the output are over (x, y).
struct WindowedSolve {
  struct Plane {
    Func down;
    Func widened;
  };

  EquationStages source;
  std::vector<Plane> planes = {};
  Func mean = Func("mean");
  Func output;
  /// How far the window reads, each way.
  int reach = 0;
};

void schedule_gpu(WindowedSolve& stages, Schedule& schedule);
void schedule_cpu(WindowedSolve& stages, Schedule& schedule);

}  // namespace haliflow
