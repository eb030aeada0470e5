#pragma once

#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow::stereo {

struct BlockMatching {
  /// The first column of the other block.
  Func match;
  /// The two features that are compared, over (column in the block, c, ...).
  Func pair;
  Func total;
  /// Over `columns`, the runs of them in a row, and the rows.
  RDom block;
  Func costs;
  bool coarsest = false;
  int columns = 1;
};

/// A thread takes a run of labels, which share the loads of their own block and, on the coarsest
/// level, most of the other's.
inline void schedule_gpu(BlockMatching& stages, Schedule& schedule) {
  std::vector<Func> in_registers = {stages.total};
  if (!stages.coarsest) {
    in_registers.push_back(stages.match);
  }
  const int run = stages.coarsest ? kDisparityRun : kSlotRun;
  PerPixel pixels{stages.costs, run, true, in_registers};
  schedule_gpu(pixels, schedule);
  for (Func& func : in_registers) {
    func.unroll(c);
  }
  const RDom& block = stages.block;
  stages.total.update().reorder(c, block.x, block.y, block.z).unroll(c).unroll(block.x);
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
    total.update().reorder(x, block.x, block.y, block.z).vectorize(x).unroll(block.x);
  } else if (stages.coarsest) {
    costs.reorder(c, group, x, y);
    total.compute_at(costs, group).store_in(MemoryType::Register).vectorize(c);
    total.update().reorder(c, block.x, block.y, block.z).vectorize(c).unroll(block.x);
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
    by_column.update().reorder(lane, c, block.y, block.z).vectorize(lane).vectorize(c);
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
