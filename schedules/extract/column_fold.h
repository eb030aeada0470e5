#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow {

struct ColumnFold {
  /// Both over (x, c).
  Func running;
  Func output;
  RDom row;
  int channels;
};

/// Keeps all channels of a column in registers, so that each row is read once.
inline void fold_in_registers(ColumnFold& stages) {
  stages.output.bound(c, 0, stages.channels).reorder(c, x).unroll(c);
  stages.running.compute_at(stages.output, x).store_in(Halide::MemoryType::Register).unroll(c);
  stages.running.update().reorder(c, x, stages.row.x).unroll(c);
}

/// A thread walks down a column, so a warp reads along rows.
inline void schedule_gpu(ColumnFold& stages, Schedule& schedule) {
  const Var block("block");
  fold_in_registers(stages);
  stages.output
      .gpu_tile(x, block, x, schedule.tuned("threads", {32, 64, 128}),
                Halide::TailStrategy::GuardWithIf)
      .never_partition_all();
}

/// Beside the solver's time this is too little to share among threads.
inline void schedule_cpu(ColumnFold& stages, Schedule& /*schedule*/) {
  fold_in_registers(stages);
}

}  // namespace haliflow
