// Schedules for the filters that make pyramids, whose number of taps is known only at run time.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow {

struct TapSums {
  Func sums;
  /// Along one axis or two. Its extents are multiples of 4.
  RDom tap;
  Func output;
};

/// `run` is the pixels for each thread.
inline void sum_along_an_axis(TapSums& stages, Schedule& schedule) {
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

/// Sixteen loads in flight hide the latency of memory, which is all that a small level costs.
inline void sum_over_a_square(TapSums& stages, Schedule& schedule) {
  const Halide::RVar across("across");
  const Halide::RVar down("down");
  spread_over_gpu(stages.output, schedule);
  stages.sums.update()
      .tile(stages.tap.x, stages.tap.y, across, down, 4, 4)
      .unroll(across)
      .unroll(down);
}

inline void schedule_gpu(TapSums& stages, Schedule& schedule) {
  (stages.tap.dimensions() == 1 ? sum_along_an_axis : sum_over_a_square)(stages, schedule);
}

inline void schedule_cpu(TapSums& stages, Schedule& schedule) {
  PerPixel pixels{stages.output};
  schedule_cpu(pixels, schedule);
  stages.sums.compute_at(stages.output, c).store_in(Halide::MemoryType::Register).vectorize(x);
  stages.sums.update().vectorize(x).unroll(stages.tap.x, 4);
}

}  // namespace haliflow
