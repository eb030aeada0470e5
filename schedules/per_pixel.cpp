#include "schedules/per_pixel.h"

namespace haliflow {
namespace {

using Halide::MemoryType;
using Halide::TailStrategy;

const Var block_x("block_x");
const Var block_y("block_y");

void unroll_channels(PerPixel& stages) {
  if (stages.in_groups) {
    split_into_groups(stages.output, stages.channels);
  } else if (stages.channels > 0) {
    stages.output.bound(c, 0, stages.channels).unroll(c);
  }
}

}  // namespace

void split_into_groups(Func output, int channels) {
  auto planes = output.output_buffer().dim(2);
  planes.set_extent(planes.extent() / channels * channels);
  output.split(c, group, c, channels, TailStrategy::RoundUp).unroll(c);
}

void spread_over_gpu(Func output, Schedule& schedule, int run) {
  const int across = schedule.tuned("threads_across", {32, 16, 64});
  const int down = schedule.tuned("threads_down", {8, 2, 4, 16});
  output.reorder(c, x, y);
  if (run > 1) {
    const Var lane("lane");
    output.split(x, x, lane, run, TailStrategy::RoundUp).reorder(lane, c).vectorize(lane);
  }
  output.gpu_tile(x, y, block_x, block_y, x, y, across, down, TailStrategy::GuardWithIf)
      .never_partition_all();
}

void spread_over_cpu(Func output, Schedule& schedule) {
  // Smaller tasks take less time than waking a thread.
  const int pixels = schedule.tuned("task_pixels", {8192, 4096, 16384, 65536});
  const Var task("task");
  const Expr rows = max(1, pixels / max(1, output.output_buffer().width()));
  output.split(y, task, y, rows, TailStrategy::GuardWithIf).parallel(task);
}

void schedule_gpu(PerPixel& stages, Schedule& schedule) {
  spread_over_gpu(stages.output, schedule, stages.run);
  unroll_channels(stages);
  if (stages.in_groups) {
    stages.output.reorder(x, y, block_x, block_y, group).gpu_blocks(group);
  }
  for (Func& shared : stages.shared) {
    shared.compute_at(stages.output, x).store_in(MemoryType::Register);
  }
}

void schedule_cpu(PerPixel& stages, Schedule& schedule) {
  const Var lane("lane");
  const auto tail = stages.padded ? TailStrategy::RoundUp : TailStrategy::GuardWithIf;
  stages.output.split(x, x, lane, schedule.lanes(), tail).reorder(lane, c, x, y).vectorize(lane);
  spread_over_cpu(stages.output, schedule);
  unroll_channels(stages);
  for (Func& shared : stages.shared) {
    shared.compute_at(stages.output, stages.in_groups ? group : x)
        .store_in(MemoryType::Register)
        .vectorize(x);
    if (shared.has_update_definition()) {
      shared.update().vectorize(x);
    }
  }
  if (stages.is_dense.defined()) {
    stages.output.specialize(stages.is_dense);
  }
}

}  // namespace haliflow
