#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow {

struct MagnitudeCounts {
  Func row_counts;
  Func counts;
  RDom pixel;
  /// Over the bins and rows of `row_counts`.
  RDom entry;
};

/// A block counts a few rows in shared memory, so that the atomics on `counts` are few.
inline void schedule_gpu(MagnitudeCounts& stages, Schedule& schedule) {
  const Halide::RVar block("block");
  const Halide::RVar row("row");
  const Halide::RVar thread("thread");
  const Halide::RVar pass("pass");
  const int rows = schedule.tuned("tile_height", {4, 2, 8});
  // Its pure definition does nothing, but left on the host it would demand a host pointer.
  stages.counts.gpu_single_thread();
  stages.counts.update()
      .atomic()
      .split(stages.entry.y, block, row, rows, Halide::TailStrategy::GuardWithIf)
      .reorder(row, stages.entry.x, block)
      .gpu_blocks(block)
      .gpu_threads(stages.entry.x);
  stages.row_counts.compute_at(stages.counts, block)
      .store_in(Halide::MemoryType::GPUShared)
      .bound_storage(y, rows)
      .reorder(y, c)
      .gpu_threads(c);
  stages.row_counts.update()
      .atomic()
      .split(stages.pixel.x, pass, thread, 256, Halide::TailStrategy::GuardWithIf)
      .reorder(pass, y, thread)
      .gpu_threads(thread);
}

/// A task counts a band of rows, and adds only their sum to `counts`.
inline void schedule_cpu(MagnitudeCounts& stages, Schedule& schedule) {
  const Halide::RVar band("band");
  const Halide::RVar row("row");
  const Var task("task");
  Func band_counts =
      stages.counts.update()
          .split(stages.entry.y, band, row, schedule.tuned("task_rows", {16, 32, 64}),
                 Halide::TailStrategy::GuardWithIf)
          .rfactor(band, task);
  // With the bins outside, each band would be counted again for every bin.
  stages.counts.update().reorder(c, band).atomic().parallel(band);
  band_counts.compute_at(stages.counts, band).store_in(Halide::MemoryType::Stack);
  band_counts.update().allow_race_conditions().vectorize(stages.entry.x, schedule.lanes());
  stages.row_counts.update().unscheduled();
  stages.row_counts.compute_at(band_counts, row)
      .store_in(Halide::MemoryType::Stack)
      .vectorize(c, schedule.lanes());
}

}  // namespace haliflow
