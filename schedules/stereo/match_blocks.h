#pragma once

#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow::stereo {

struct BlockMatching {
  /// The first column of the other tile.
  Func match;
  /// The two features that are compared, over (column in the tile, c, ...).
  Func pair;
  Func tile;
  RDom pixel;
  /// The sum of its tiles. It is unused if there is always just one.
  Func block;
  RDom part;
  Func costs;
  bool coarsest = false;
  int columns = 1;
  Expr tiles;
};

/// A thread takes a tile and a run of labels, which share the loads of their own tile and, on the
/// coarsest level, most of the other's. The tiles of a block meet in shared memory.
inline void schedule_gpu(BlockMatching& stages, Schedule& schedule) {
  using Halide::MemoryType;
  const int run = stages.coarsest ? kDisparityRun : kSlotRun;
  std::vector<Func> in_thread = {stages.tile};
  if (!stages.coarsest) {
    in_thread.push_back(stages.match);
  }
  if (is_const_one(stages.tiles)) {
    PerPixel pixels{stages.costs, run, true, in_thread};
    schedule_gpu(pixels, schedule);
  } else {
    const Var block_x("block_x");
    const Var block_y("block_y");
    const Expr pixels = kMostTiles / stages.tiles;
    split_into_groups(stages.costs, run);
    stages.costs
        .gpu_tile(x, y, block_x, block_y, x, y, pixels, pixels, Halide::TailStrategy::GuardWithIf)
        .reorder(c, x, y, block_x, block_y, group)
        .gpu_blocks(group)
        .never_partition_all();
    stages.block.compute_at(stages.costs, x).store_in(MemoryType::Register).unroll(c);
    stages.block.update().reorder(c, stages.part.x, stages.part.y).unroll(c);

    Func shared = stages.tile.in();
    shared.compute_at(stages.costs, block_x)
        .bound_extent(x, kMostTiles)
        .bound_extent(y, kMostTiles)
        .bound_extent(c, run)
        .reorder(c, x, y)
        .gpu_threads(x, y)
        .unroll(c)
        .never_partition_all();
    for (Func& func : in_thread) {
      func.compute_at(shared, x).store_in(MemoryType::Register);
    }
  }
  for (Func& func : in_thread) {
    func.unroll(c);
  }
  stages.tile.update().reorder(c, stages.pixel.x, stages.pixel.y).unroll(c).unroll(stages.pixel.x);
}

/// Vectors run along whatever is contiguous in the other image: the labels of the coarsest level,
/// or the rows of large tiles. Small tiles are gathered.
inline void schedule_cpu(BlockMatching& stages, Schedule& schedule) {
  using Halide::MemoryType;
  const Var lane("lane");
  const RDom& pixel = stages.pixel;
  Func costs = stages.costs;
  Func tile = stages.tile;
  split_into_groups(costs, stages.coarsest ? kDisparityRun : kSlotRun);
  const Var task("task");
  costs.split(y, task, y, schedule.tuned("task_rows", {1, 2, 4}), Halide::TailStrategy::GuardWithIf)
      .parallel(task);
  if (!stages.coarsest && stages.columns < 4) {
    costs.split(x, x, lane, schedule.lanes(), Halide::TailStrategy::RoundUp)
        .reorder(lane, c, x, group, y)
        .vectorize(lane);
    for (Func func : {tile, stages.match}) {
      func.compute_at(costs, c).store_in(MemoryType::Register).vectorize(x);
    }
    tile.update().reorder(x, pixel.x, pixel.y).vectorize(x).unroll(pixel.x);
    return;
  }

  costs.reorder(c, group, x, y);
  Halide::LoopLevel per_tile(costs, group);
  if (!is_const_one(stages.tiles)) {
    stages.block.compute_at(costs, group).store_in(MemoryType::Register).vectorize(c);
    stages.block.update().reorder(c, stages.part.x, stages.part.y).vectorize(c);
    per_tile = Halide::LoopLevel(stages.block, stages.part.x);
  }
  tile.compute_at(per_tile).store_in(MemoryType::Register);
  if (stages.coarsest) {
    tile.vectorize(c).update().reorder(c, pixel.x, pixel.y).vectorize(c).unroll(pixel.x);
    return;
  }
  stages.match.compute_at(per_tile).store_in(MemoryType::Register).unroll(c);
  Func by_column = tile.update().rfactor(pixel.x, lane);
  by_column.compute_at(per_tile)
      .store_in(MemoryType::Register)
      .reorder_storage(lane, c)
      .reorder(lane, c)
      .vectorize(lane)
      .vectorize(c);
  by_column.update().reorder(lane, c, pixel.y).vectorize(lane).vectorize(c);
  // Loads of single rows, which are then joined into whole vectors.
  stages.pair.compute_at(by_column, pixel.y)
      .store_in(MemoryType::Register)
      .vectorize(stages.pair.args()[0])
      .unroll(c);
  tile.unroll(c).update().atomic().vectorize(pixel.x).unroll(c);
}

}  // namespace haliflow::stereo
