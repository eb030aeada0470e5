#pragma once

#include "generators/vocabulary.h"
#include "schedules/per_pixel.h"
#include "schedules/schedule.h"

namespace haliflow::stereo {

/// In the widest image.
inline constexpr int kMostWords = 1024;

/// All but the output are over the words of a row.
struct RowFilling {
  Func good;
  Func beyond;
  /// A copy of `beyond`.
  Func nearest;
  Func output;
};

/// A block takes a row.
inline void schedule_gpu(RowFilling& stages, Schedule& schedule) {
  const Var thread("thread");
  const int threads = schedule.tuned("threads", {256, 128, 512});
  const auto over_threads = [&](Func& func) {
    func.split(x, x, thread, threads, Halide::TailStrategy::GuardWithIf)
        .reorder(x, thread)
        .gpu_threads(thread)
        .never_partition_all();
  };
  over_threads(stages.output);
  stages.output.bound(c, 0, 1).reorder(c, y).unroll(c).gpu_blocks(y);
  for (Func words : {stages.good, stages.nearest}) {
    over_threads(words.compute_at(stages.output, y).store_in(Halide::MemoryType::GPUShared));
  }
  stages.beyond.compute_at(stages.nearest, x).store_in(Halide::MemoryType::Register);
}

inline void schedule_cpu(RowFilling& stages, Schedule& schedule) {
  stages.output.bound(c, 0, 1).reorder(c, y).vectorize(x, schedule.lanes(),
                                                       Halide::TailStrategy::RoundUp);
  spread_over_cpu(stages.output, schedule);
  for (Func words : {stages.good, stages.beyond}) {
    words.compute_at(stages.output, y)
        .bound_storage(x, kMostWords)
        .store_in(Halide::MemoryType::Stack);
  }
}

}  // namespace haliflow::stereo
