#pragma once

#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow::stereo {

/// Along a side of the largest block.
inline constexpr int kMostTiles = 16;

struct BlockMatching {
  /// The first column of the other block.
  Func match;
  /// The two features that are compared, over (column in the block, c, ...).
  Func pair;
  Func total;
  /// Over the columns and rows of a tile, and then those of the tiles.
  RDom block;
  Func costs;
  bool coarsest = false;
  int columns = 1;
  Expr tiles;
};

/// A thread takes a tile and a run of labels, which share the loads of their own tile and, on the
/// coarsest level, most of the other's. The tiles of a pixel meet in shared memory.
inline void schedule_gpu(BlockMatching& stages, Schedule& schedule) {
  using Halide::MemoryType;
  const RDom& block = stages.block;
  const int run = stages.coarsest ? kDisparityRun : kSlotRun;
  Func in_thread = stages.total;
  if (is_const_one(stages.tiles)) {
    PerPixel pixels{stages.costs, run, true, {stages.total, stages.match}};
    schedule_gpu(pixels, schedule);
    stages.match.unroll(c);
  } else {
    const Var block_x("block_x");
    const Var block_y("block_y");
    const Var tile_x("tile_x");
    const Var tile_y("tile_y");
    const Expr pixels = kMostTiles / stages.tiles;
    split_into_groups(stages.costs, run);
    stages.costs
        .gpu_tile(x, y, block_x, block_y, x, y, pixels, pixels, Halide::TailStrategy::GuardWithIf)
        .reorder(c, x, y, block_x, block_y, group)
        .gpu_blocks(group)
        .never_partition_all();
    in_thread = stages.total.update().rfactor({{block.z, tile_x}, {block.w, tile_y}});
    stages.total.compute_at(stages.costs, x).store_in(MemoryType::Register).unroll(c);
    stages.total.update().reorder(c, block.z, block.w).unroll(c);

    Func shared = in_thread.in();
    shared.compute_at(stages.costs, block_x)
        .store_in(MemoryType::GPUShared)
        .reorder_storage(tile_x, x, tile_y, y, c)
        .reorder(c, tile_x, x, tile_y, y)
        .fuse(tile_x, x, x)
        .fuse(tile_y, y, y)
        .gpu_threads(x, y)
.bound_extent(c, run)
        .unroll(c)
        .never_partition_all();
    in_thread.compute_at(shared, x).store_in(MemoryType::Register);
    for (const Var& variable : {tile_x, tile_y, x, y}) {
      in_thread.bound_extent(variable, 1);
    }
    if (!stages.coarsest) {
      stages.match.compute_at(shared, x)
          .store_in(MemoryType::Register)
          .bound_extent(x, 1)
          .bound_extent(y, 1)
          .unroll(c);
    }
  }
  in_thread.unroll(c).update().reorder(c, block.x, block.y).unroll(c).unroll(block.x);
}

/// Vectors run along whatever is contiguous in the other image: the labels of the coarsest level,
/// or the rows of a large block. Small blocks are gathered.
inline void schedule_cpu(BlockMatching& stages, Schedule& schedule) {
  using Halide::MemoryType;
  using Halide::TailStrategy;
  const Var lane("lane");
  const RDom& block = stages.block;
  Func costs = stages.costs;
  Func total = stages.total;
  split_into_groups(costs, stages.coarsest ? kDisparityRun : kSlotRun);
  if (!stages.coarsest && stages.columns < 4) {
    costs.split(x, x, lane, schedule.lanes(), TailStrategy::RoundUp)
        .reorder(lane, c, x, group, y)
        .vectorize(lane);
    for (Func func : {total, stages.match}) {
      func.compute_at(costs, c).store_in(MemoryType::Register).vectorize(x);
    }
    total.update().reorder(x, block.x, block.y, block.z, block.w).vectorize(x).unroll(block.x);
  } else if (stages.coarsest) {
    costs.reorder(c, group, x, y);
    total.compute_at(costs, group).store_in(MemoryType::Register).vectorize(c);
    total.update().reorder(c, block.x, block.y, block.z, block.w).vectorize(c).unroll(block.x);
  } else {
    costs.reorder(c, group, x, y);
    stages.match.compute_at(costs, group).store_in(MemoryType::Register).unroll(c);
    Func by_column = total.update().rfactor(block.x, lane);
    by_column.compute_at(costs, group)
        .store_in(MemoryType::Register)
        .reorder_storage(lane, c)
        .reorder(lane, c)
        .vectorize(lane)
        .vectorize(c);
    by_column.update().reorder(lane, c, block.y, block.z, block.w).vectorize(lane).vectorize(c);
    // Loads of single rows, which are then joined into whole vectors.
    stages.pair.compute_at(by_column, block.y)
        .store_in(MemoryType::Register)
        .vectorize(stages.pair.args()[0])
        .unroll(c);
    total.compute_at(costs, group).store_in(MemoryType::Register).unroll(c);
    total.update().atomic().vectorize(block.x).unroll(c);
  }
  costs.parallel(y);
}

}  // namespace haliflow::stereo
