#pragma once

#include "schedules/farneback/equations.h"
#include "schedules/per_pixel.h"

namespace haliflow {

struct EquationPlanes {
  EquationStages source;
  Func output;

  PerPixel pixels() const {
    return {.output = output, .channels = kEquationPlanes, .shared = {source.equations}};
  }
};

inline void schedule_gpu(EquationPlanes& stages, Schedule& schedule) {
  PerPixel pixels = stages.pixels();
  schedule_gpu(pixels, schedule);
  lay_out_expansions(stages.source, schedule);
}

inline void schedule_cpu(EquationPlanes& stages, Schedule& schedule) {
  PerPixel pixels = stages.pixels();
  schedule_cpu(pixels, schedule);
  sample_by_pixel(stages.source, {stages.output, x}, schedule.lanes(), schedule);
}

}  // namespace haliflow
