#pragma once

#include "generators/superres/survey.h"
#include "schedules/schedule.h"

namespace haliflow::superres {

inline void schedule_gpu(Survey& stages, Schedule& /*schedule*/) {
  // Its pure definition does nothing, but left on the host it would demand a host pointer.
  stages.sums.gpu_single_thread();
  stages.sums.update()
      .atomic()
      .unroll(stages.point.x)
      .gpu_threads(stages.point.y)
      .gpu_blocks(stages.point.z);
}

inline void schedule_cpu(Survey& stages, Schedule& /*schedule*/) {
  stages.sums.update().unroll(stages.point.x);
}

}  // namespace haliflow::superres
