#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow {

struct GainSearch {
  std::vector<Func> scans;
  RDom bin;
  Func gain;
};

/// One thread does it all. Unrolling lets its loads overlap.
inline void schedule_gpu(GainSearch& stages, Schedule& schedule) {
  stages.gain.gpu_single_thread();
  const int run = schedule.tuned("run", {17, 5, 51});
  for (Func& scan : stages.scans) {
    scan.update().unroll(stages.bin.x, run);
  }
}

inline void schedule_cpu(GainSearch& /*stages*/, Schedule& /*schedule*/) {}

}  // namespace haliflow
