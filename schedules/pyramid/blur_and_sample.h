#pragma once

#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow {

struct AxisFilter {
  Func sums;
  /// Its extent is a multiple of 4.
  RDom tap;
  Func output;
};

/// `run` is the pixels for each thread.
inline void schedule_gpu(AxisFilter& stages, Schedule& schedule) {
  PerPixel pixels{.output = stages.output,
                  .channels = 1,
                  .in_groups = true,
                  .run = schedule.tuned("run", {1, 2, 4})};
  schedule_gpu(pixels, schedule);
  stages.sums.compute_at(stages.output, x)
      .store_in(Halide::MemoryType::Register)
      .bound_extent(x, pixels.run)
      .vectorize(x);
  stages.sums.update().vectorize(x).unroll(stages.tap.x, 4);
}

inline void schedule_cpu(AxisFilter& stages, Schedule& schedule) {
  PerPixel pixels{stages.output};
  schedule_cpu(pixels, schedule);
  stages.sums.compute_at(stages.output, c).store_in(Halide::MemoryType::Register).vectorize(x);
  stages.sums.update().vectorize(x).unroll(stages.tap.x, 4);
}

}  // namespace haliflow
