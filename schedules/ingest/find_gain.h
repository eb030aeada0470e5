#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow {

/// `walk` reads `total` at every bin.
struct GainSearch {
  Func total;
  Func walk;
  RDom bin;
  Func gain;
};

inline void schedule_cpu(GainSearch& stages, Schedule& /*schedule*/) {
  stages.total.compute_at(stages.walk, Var::outermost());
}

/// One thread does it all. Unrolling lets its loads overlap.
inline void schedule_gpu(GainSearch& stages, Schedule& schedule) {
  schedule_cpu(stages, schedule);
  stages.gain.gpu_single_thread();
  const int run = schedule.tuned("run", {17, 5, 51});
  for (Func scan : {stages.total, stages.walk}) {
    scan.update().unroll(stages.bin.x, run);
  }
}

}  // namespace haliflow
