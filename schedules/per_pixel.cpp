#include "schedules/per_pixel.h"

namespace haliflow {
namespace {

using Halide::MemoryType;
using Halide::TailStrategy;

const Var block_x("block_x");
const Var block_y("block_y");

// Smaller tasks take less time than waking a thread.
constexpr int kPixelsPerTask = 8192;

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

void spread_over_gpu(Func output, int run) {
  output.reorder(c, x, y);
  if (run > 1) {
    const Var lane("lane");
    output.split(x, x, lane, run, TailStrategy::RoundUp).reorder(lane, c).vectorize(lane);
  }
  output.gpu_tile(x, y, block_x, block_y, x, y, 32, 8, TailStrategy::GuardWithIf)
      .never_partition_all();
}

void spread_over_cpu(Func output) {
  const Var task("task");
  const Expr rows = max(1, kPixelsPerTask / max(1, output.output_buffer().width()));
  output.split(y, task, y, rows, TailStrategy::GuardWithIf).parallel(task);
}

void schedule_gpu(PerPixel& stages, Schedule& /*schedule*/) {
  spread_over_gpu(stages.output, stages.run);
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
  spread_over_cpu(stages.output);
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
