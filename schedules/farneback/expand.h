#pragma once

#include "schedules/farneback/equations.h"
#include "schedules/separable.h"

namespace haliflow {

struct Expansion {
  Separable filters;
};

inline void schedule_gpu(Expansion& stages, Schedule& schedule) {
  schedule_gpu(stages.filters, schedule);
  lay_out_expansion(stages.filters.output.output_buffer(), schedule);
}

inline void schedule_cpu(Expansion& stages, Schedule& schedule) {
  schedule_cpu(stages.filters, schedule);
  lay_out_expansion(stages.filters.output.output_buffer(), schedule);
}

}  // namespace haliflow
