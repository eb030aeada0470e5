#pragma once

#include "generators/superres/formats.h"
#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow::superres {

inline const Var i("i");
inline const Var j("j");

/// See generators/superres/back_project.cpp.
struct BackProjection {
  Func strips;
  Func squares;
  Func sample;
  Func share;
  Func force;
  Func forces;
  RDom frame;
  /// Each cell reads this of itself, and of those to its left and above.
  Func kept;
  Func across;
  Func cell;
  Func output;
  int scale = 0;
};

/// In vectors, large cells keep their loops over rows. Written out, they would take minutes to
/// compile.
inline bool unrolls_rows(int scale, int lanes) {
  return scale <= 4 || lanes == 1;
}

inline void unroll_cell(Halide::Stage stage, int scale, int lanes) {
  stage.unroll(i);
  if (unrolls_rows(scale, lanes)) {
    stage.unroll(j);
  }
}

/// Keeps a Func over (i, j, x, ...) for one vector of cells.
inline void keep_for_cells(Func func, const Halide::LoopLevel& where, int scale, int lanes) {
  func.compute_at(where).store_in(Halide::MemoryType::Stack).reorder_storage(x, i, j);
  if (lanes > 1) {
    func.bound_extent(x, lanes);
  }
  std::vector<Halide::Stage> definitions = {func};
  if (func.has_update_definition()) {
    definitions.push_back(func.update());
  }
  for (Halide::Stage& stage : definitions) {
    unroll_cell(stage.reorder(x, i, j), scale, lanes);
    if (lanes > 1) {
      stage.vectorize(x);
    }
  }
}

/// What both devices do within the loops `x` of the output and of `kept`. The output's `y` is then
/// over rows of cells, and `group` over channels.
inline void schedule_cells(BackProjection& stages, const Var& row, int lanes) {
  const int scale = stages.scale;
  split_into_groups(stages.output, scale);
  stages.output.split(y, y, row, scale, Halide::TailStrategy::RoundUp);
  if (unrolls_rows(scale, lanes)) {
    stages.output.unroll(row);
  }
  for (const Func& func : {stages.across, stages.cell}) {
    keep_for_cells(func, {stages.output, x}, scale, lanes);
  }
  stages.across.bound_extent(y, 2);
  if (unrolls_rows(scale, lanes)) {
    stages.across.unroll(y);
  }
  for (const Func& func : {stages.strips, stages.squares, stages.forces}) {
    keep_for_cells(func, {stages.kept, x}, scale, lanes);
  }
  stages.forces.update().reorder(j, y, c, stages.frame);
  const Halide::LoopLevel per_frame(stages.forces, stages.frame);
  keep_for_cells(stages.share, per_frame, scale, lanes);
  stages.force.compute_at(per_frame).store_in(Halide::MemoryType::Register);
  if (lanes > 1) {
    stages.force.vectorize(x);
  }
  unroll_cell(stages.kept.reorder_storage(x, i, j), scale, lanes);
}

/// A thread takes a cell. The block's first row and column serve only their neighbours.
inline void schedule_gpu(BackProjection& stages, Schedule& schedule) {
  const Var row("row");
  const Var block_x("block_x");
  const Var block_y("block_y");
  constexpr int kColumns = 32;
  const int rows = schedule.tuned("tile_height", {3, 4, 6, 8, 12, 16});
  schedule_cells(stages, row, 1);
  if (stages.scale == kMaxScale) {
    // The squares and the forces together would not fit the registers.
    stages.squares.compute_at(stages.output, group)
        .store_in(Halide::MemoryType::GPUShared)
        .bound_extent(x, kColumns)
        .bound_extent(y, rows)
        .bound_extent(c, 1)
        .reorder(i, j, c, x, y)
        .gpu_threads(x, y)
        .never_partition_all();
    stages.strips.store_at(stages.squares, x).compute_at(stages.squares, j);
  }
  const Halide::RVar run("run");
  stages.forces.update().split(stages.frame, run, stages.frame, kFrameRun,
                               Halide::TailStrategy::GuardWithIf);
  if (stages.scale <= 4) {
    stages.forces.update().unroll(stages.frame);
    stages.sample.compute_at(stages.forces, run)
        .store_in(Halide::MemoryType::Register)
        .bound_extent(stages.sample.args()[3], kFrameRun)
        .unroll(stages.sample.args()[3]);
  }
  stages.output
      .gpu_tile(x, y, block_x, block_y, x, y, kColumns - 1, rows - 1,
                Halide::TailStrategy::GuardWithIf)
      .reorder(c, row, x, y, group, block_x, block_y)
      .gpu_blocks(group)
      .never_partition_all();
  stages.kept.compute_at(stages.output, group)
      .bound_extent(x, kColumns)
      .bound_extent(y, rows)
      .bound_extent(c, 1)
      .gpu_threads(x, y)
      .never_partition_all();
}

/// A task slides down a strip, and keeps two rows of cells.
inline void schedule_cpu(BackProjection& stages, Schedule& schedule) {
  using Halide::TailStrategy;
  const Var row("row");
  const Var lane("lane");
  const Var strip("strip");
  const Var task("task");
  const int columns = schedule.tuned("tile_width", {256, 128, 512});
  schedule_cells(stages, row, schedule.lanes());
  stages.output.split(x, x, lane, schedule.lanes(), TailStrategy::RoundUp)
      .split(x, strip, x, columns / schedule.lanes(), TailStrategy::GuardWithIf)
      .split(y, task, y, schedule.tuned("task_rows", {16, 8, 32}), TailStrategy::GuardWithIf)
      .reorder(lane, c, row, x, y, strip, group, task)
      .vectorize(lane)
      .parallel(task)
      .never_partition_all();
  stages.kept.store_at(stages.output, strip)
      .compute_at(stages.output, y)
      .store_in(Halide::MemoryType::Stack)
      .bound_storage(x, columns + schedule.lanes())
      .fold_storage(y, 2)
      .split(x, x, lane, schedule.lanes(), TailStrategy::RoundUp)
      .reorder(lane, i, j, x)
      .vectorize(lane)
      .never_partition_all();
}

}  // namespace haliflow::superres
