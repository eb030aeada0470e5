#pragma once

#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow {

struct Reduction {
  Func sums;
  /// Both extents are multiples of 4.
  RDom tap;
  Func output;
};

/// Sixteen loads in flight hide the latency of memory, which is all that a small level costs.
inline void schedule_gpu(Reduction& stages, Schedule& schedule) {
  const Halide::RVar across("across");
  const Halide::RVar down("down");
  spread_over_gpu(stages.output, schedule);
  stages.sums.update()
      .tile(stages.tap.x, stages.tap.y, across, down, 4, 4)
      .unroll(across)
      .unroll(down);
}

inline void schedule_cpu(Reduction& stages, Schedule& schedule) {
  PerPixel pixels{stages.output};
  schedule_cpu(pixels, schedule);
  stages.sums.compute_at(stages.output, c).store_in(Halide::MemoryType::Register).vectorize(x);
  stages.sums.update().vectorize(x).unroll(stages.tap.x, 4);
}

}  // namespace haliflow
