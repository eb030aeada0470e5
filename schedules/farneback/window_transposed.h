#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow {

/// All but the output are over (source column, run of rows, c).
struct TransposedWindow {
  /// Sums that several windows share. Undefined if there are none.
  Func blocks;
  Func sums;
  /// A Tuple of a run's results.
  Func runs;
  Func output;
};

/// A warp reads along the source's rows, and each thread's run fills a whole sector of the output.
inline void schedule_gpu(TransposedWindow& stages, Schedule& schedule) {
  using Halide::TailStrategy;
  const Var block_x("block_x");
  const Var block_y("block_y");
  const Var lane("lane");
  const Var half("half");
  const Var part("part");
  const int runs = schedule.tuned("threads_down", {16, 4, 8});
  stages.output.split(x, x, lane, stages.runs.outputs(), TailStrategy::RoundUp)
      .split(lane, half, lane, 4)
      .tile(x, y, block_x, block_y, x, y, runs, 32, TailStrategy::GuardWithIf)
      .reorder(lane, half, y, x, block_y, block_x, c)
      .gpu_blocks(block_y, block_x, c)
      .gpu_threads(y, x)
      .vectorize(lane)
      .unroll(half)
      .never_partition_all();
  stages.runs.compute_at(stages.output, y).store_in(Halide::MemoryType::Register);
  if (stages.blocks.defined()) {
    stages.blocks.compute_at(stages.output, block_y)
        .bound_extent(x, 32)
        .split(y, part, y, runs, TailStrategy::GuardWithIf)
        .reorder(part, x, y)
        .gpu_threads(x, y)
        .never_partition_all();
  }
}

/// A task takes a strip of the source's columns.
inline void schedule_cpu(TransposedWindow& stages, Schedule& schedule) {
  using Halide::TailStrategy;
  const Var strip("strip");
  const Var lane("lane");
  const int lanes = schedule.lanes();
  const int columns = schedule.tuned("tile_width", {32, 16, 64});
  stages.output.split(x, x, lane, stages.runs.outputs(), TailStrategy::RoundUp)
      .split(y, strip, y, columns, TailStrategy::GuardWithIf)
      .reorder(lane, y, x, strip, c)
      .fuse(strip, c, strip)
      .parallel(strip)
      .unroll(lane);
  for (Func stage : {stages.runs, stages.sums}) {
    stage.compute_at(stages.output, x)
        .store_in(Halide::MemoryType::Stack)
        .bound_extent(x, columns)
        .vectorize(x, lanes);
  }
  stages.sums.update().vectorize(x, lanes);
  if (stages.blocks.defined()) {
    stages.blocks.compute_at(stages.output, strip).bound_extent(x, columns).vectorize(x, lanes);
  }
}

}  // namespace haliflow
