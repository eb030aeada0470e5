// Schedules for kernels whose index arithmetic depends on the plane, and is shared within it.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow::superres {

struct PlaneByPlane {
  Func output;
  /// Over (x, y, c), at the output's own pixel.
  std::vector<Func> shared = {};
  /// What a pixel reads of a row, if the pixels up to `reach` above and below read it too.
  Func row = {};
  int reach = 0;
};

/// The phases of a channel read each other's rows, so they run close together in time.
inline void schedule_gpu(PlaneByPlane& stages, Schedule& schedule) {
  const Var block_x("block_x");
  const Var block_y("block_y");
  const Var row("row");
  // Any more rows would not fit the registers.
  const bool shares_rows = stages.row.defined() && stages.reach <= 3;
  const int rows = shares_rows ? schedule.tuned("column_run", {8, 2, 4}) : 1;
  stages.output.split(y, y, row, rows, Halide::TailStrategy::GuardWithIf)
      .unroll(row)
      .gpu_tile(x, y, block_x, block_y, x, y, schedule.tuned("threads_across", {32, 64, 128}),
                schedule.tuned("threads_down", {4, 1, 2, 8}), Halide::TailStrategy::GuardWithIf)
      .reorder(row, x, y, c, block_x, block_y)
      .gpu_blocks(c)
      .never_partition_all();
  if (shares_rows && schedule.stores("stores_rows")) {
    stages.row.compute_at(stages.output, x)
        .store_in(Halide::MemoryType::Register)
        .bound_extent(y, rows + 2 * stages.reach)
        .unroll(y);
  }
  for (Func& shared : stages.shared) {
    shared.compute_at(stages.output, row).store_in(Halide::MemoryType::Register);
  }
}

inline void schedule_cpu(PlaneByPlane& stages, Schedule& schedule) {
  const Var lane("lane");
  const Var task("task");
  stages.output.split(x, x, lane, schedule.lanes(), Halide::TailStrategy::RoundUp)
      .split(y, task, y, schedule.tuned("task_rows", {16, 8, 32}),
             Halide::TailStrategy::GuardWithIf)
      .reorder(lane, x, y, c, task)
      .vectorize(lane)
      .parallel(task);
  for (Func& shared : stages.shared) {
    shared.compute_at(stages.output, x).store_in(Halide::MemoryType::Register).vectorize(x);
    if (shared.has_update_definition()) {
      shared.update().vectorize(x);
    }
  }
}

}  // namespace haliflow::superres
