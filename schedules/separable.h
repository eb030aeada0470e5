// Schedules for small filters that run down the columns and then along the rows.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow {

/// Both are over (x, y, c), and the output is in planes.
struct Separable {
  Func down;
  Func output;
};

/// A block filters its tile's columns into shared memory.
inline void schedule_gpu(Separable& stages, Schedule& /*schedule*/) {
  using Halide::TailStrategy;
  const Var block_x("block_x");
  const Var block_y("block_y");
  const Var part("part");
  constexpr int kThreads = 32;
  stages.output
      .gpu_tile(x, y, block_x, block_y, x, y, 3 * kThreads + 16, 8, TailStrategy::GuardWithIf)
      .gpu_blocks(c)
      .split(x, part, x, kThreads, TailStrategy::GuardWithIf)
      .reorder(part, x, y)
      .unroll(part)
      .never_partition_all();
  // Through registers, since stores to shared memory would make each element load its taps afresh.
  stages.down.in()
      .compute_at(stages.output, block_x)
      .split(x, part, x, kThreads, TailStrategy::GuardWithIf)
      .reorder(part, x, y)
      .gpu_threads(x, y)
      .never_partition_all();
  stages.down.compute_at(stages.down.in(), part);
}

inline void schedule_cpu(Separable& stages, Schedule& schedule) {
  const Var lane("lane");
  stages.output.split(x, x, lane, schedule.lanes(), Halide::TailStrategy::RoundUp)
      .reorder(lane, x, c, y)
      .vectorize(lane);
  spread_over_cpu(stages.output);
  stages.down.compute_at(stages.output, c)
      .store_in(Halide::MemoryType::Stack)
      .vectorize(x, schedule.lanes(), Halide::TailStrategy::RoundUp);
}

}  // namespace haliflow
