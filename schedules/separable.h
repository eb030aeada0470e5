// Schedules for small filters that run down the columns and then along the rows.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow {

/// All are over (x, y, c), and the output is in planes.
struct Separable {
  Func down;
  Func widened;
  Func output;
  /// How far the filter along the rows reads, each way.
  int reach = 0;
  /// The output's planes for each plane of `down`.
  int channels = 1;
};

/// A block filters its tile's columns into shared memory. Each filter gives a thread a run of
/// pixels along its own direction, so that their taps share loads.
inline void schedule_gpu(Separable& stages, Schedule& schedule) {
  using Halide::MemoryType;
  using Halide::TailStrategy;
  const Var block_x("block_x");
  const Var block_y("block_y");
  const Var run("run");
  const Var thread("thread");
  constexpr int kRowRun = 4;
  const int tile_width = schedule.tuned("tile_width", {32, 64, 128});
  const int tile_height = schedule.tuned("tile_height", {32, 8, 16});
  const int column_run = schedule.tuned("column_run", {8, 2, 4});
  const int wide = tile_width + 2 * stages.reach;

  split_into_groups(stages.output, stages.channels);
  stages.output.split(x, x, run, kRowRun, TailStrategy::RoundUp)
      .tile(x, y, block_x, block_y, x, y, tile_width / kRowRun, tile_height,
            TailStrategy::GuardWithIf)
      .reorder(run, c, x, y, block_x, block_y, group)
      .fuse(x, y, thread)
      .gpu_blocks(block_x, block_y, group)
      .gpu_threads(thread)
      .vectorize(run)
      .never_partition_all();
  // With an odd stride, the rows that a warp reads fall in different banks.
  Func shared = stages.widened;
  shared.compute_at(stages.output, block_x)
      .bound_extent(x, wide)
      .bound_extent(y, tile_height)
      .bound_extent(c, 1)
      .bound_storage(x, wide | 1)
      .split(y, y, run, column_run, TailStrategy::RoundUp)
      .reorder(run, c, x, y)
      .fuse(x, y, thread)
      .gpu_threads(thread)
      .unroll(run)
      .never_partition_all();
  // Without registers, each store to shared memory makes the next value load afresh.
  if (schedule.stores("stores_columns")) {
    stages.down.compute_at(shared, thread)
        .store_in(MemoryType::Register)
        .bound_extent(x, 1)
        .bound_extent(y, column_run)
        .bound_extent(c, 1)
        .unroll(y);
  }
}

inline void schedule_cpu(Separable& stages, Schedule& schedule) {
  const Var lane("lane");
  split_into_groups(stages.output, stages.channels);
  stages.output.split(x, x, lane, schedule.lanes(), Halide::TailStrategy::RoundUp)
      .reorder(lane, c, x, group, y)
      .vectorize(lane);
  spread_over_cpu(stages.output, schedule);
  for (Func row : {stages.down, stages.widened}) {
    row.compute_at(stages.output, group)
        .bound_extent(c, 1)
        .store_in(Halide::MemoryType::Stack)
        .vectorize(x, schedule.lanes(), Halide::TailStrategy::RoundUp);
  }
}

}  // namespace haliflow
