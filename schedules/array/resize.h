// Schedules for generators/array/resize.cpp.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow::array {

struct Resizing {
  /// The source, resampled down its columns.
  Func line{"line"};
  /// Where each element of a row lies on a line.
  Func sources{"sources"};
  Func result;
  Expr source_width;
};

/// A thread takes a few rows, which share their sources.
inline void schedule_gpu(Resizing& stages, Schedule& schedule) {
  using Halide::TailStrategy;
  const Var block_x("block_x");
  const Var block_y("block_y");
  stages.result
      .tile(x, y, block_x, block_y, x, y, schedule.tuned("threads", {128, 64, 256}),
            schedule.tuned("column_run", {4, 2, 8}), TailStrategy::GuardWithIf)
      .reorder(y, x)
      .unroll(y)
      .gpu_blocks(block_x, block_y)
      .gpu_threads(x)
      .never_partition_all();
}

/// Lines are mixed whole, which leaves two scattered loads an element in place of four.
inline void schedule_cpu(Resizing& stages, Schedule& schedule) {
  using Halide::MemoryType;
  using Halide::TailStrategy;
  const Var task("task");
  const Halide::OutputImageParam result = stages.result.output_buffers()[0];
  const int elements = schedule.tuned("task_elements", {1 << 16, 1 << 15, 1 << 17});
  const Expr rows = clamp(result.height(), 1, max(1, elements / result.width()));
  stages.result.split(y, task, y, rows, TailStrategy::GuardWithIf)
      .parallel(task)
      .vectorize(x, schedule.lanes(), TailStrategy::GuardWithIf);
  stages.sources.compute_root()
      .store_in(MemoryType::Stack)
      .vectorize(x, schedule.lanes(), TailStrategy::RoundUp);
  stages.line.compute_at(stages.result, y)
      .hoist_storage(stages.result, task)
      .store_in(MemoryType::Stack)
      .bound(x, 0, stages.source_width)
      .vectorize(x, schedule.lanes(), TailStrategy::GuardWithIf);
}

}  // namespace haliflow::array
