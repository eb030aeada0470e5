#include "schedules/stereo/levels.h"

#include "schedules/cpu_prefetch.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {
namespace {

using Halide::MemoryType;
using Halide::TailStrategy;

/// A GPU thread loads a run of slots at once, so they are interleaved there. The CPU's vectors run
/// along rows.
void state_layout(Halide::OutputImageParam level, int fields, const Schedule& schedule) {
  const bool interleaved = schedule.fixed("interleaved") != 0;
  const Expr pitch = aligned(level.dim(1).extent());
  const Expr field = pitch * kSlotRun;
  level.set_host_alignment(runtime::kRowAlignment * level.type().bytes());
  level.dim(0).set_bounds(0, kSlotRun).set_stride(interleaved ? Expr(1) : pitch);
  level.dim(1).set_bounds(0, pitch).set_stride(interleaved ? kSlotRun : 1);
  level.dim(2).set_min(0).set_stride(field * kFields * level.dim(3).extent());
  level.dim(3).set_min(0).set_stride(field * kFields);
  level.dim(4).set_bounds(0, fields).set_stride(field);
}

void state_layouts(LevelWriter& stages, const Schedule& schedule) {
  state_layout(stages.source, kFields, schedule);
  state_layout(stages.output.output_buffer(), stages.fields, schedule);
}

/// For one pixel and one run, which Halide cannot tell from fused loops.
void keep_in_registers(Func func, const Halide::LoopLevel& where) {
  func.compute_at(where).store_in(MemoryType::Register);
  for (const Var& variable : func.args()) {
    if (!variable.same_as(s)) {
      func.bound_extent(variable, 1);
    }
  }
}

void load_runs_whole(Func slots, const Halide::LoopLevel& where) {
  keep_in_registers(slots, where);
  slots.bound(s, 0, kSlotRun).vectorize(s);
}

void fold_in_registers(SlotFold& fold, const Halide::LoopLevel& thread) {
  keep_in_registers(fold.result, thread);
  load_runs_whole(fold.slots, {fold.result, fold.run});
}

/// A row has dozens of short runs of memory, so each fetches its part of the next.
void spread_rows(Func output, const Halide::ImageParam& source, Schedule& schedule) {
  const Var task("task");
  const Expr rows = clamp(source.dim(2).extent() / 16, 1, schedule.tuned("task_rows", {16, 8, 32}));
  output.split(y, task, y, rows, TailStrategy::GuardWithIf).parallel(task);
  prefetch_ahead_of_each_read(source, source.dim(2).stride(), schedule);
}

}  // namespace

/// A thread writes one run of one pixel. The runs of a pixel read the same slots, so they are in
/// one block.
void schedule_gpu(LevelWriter& stages, Schedule& schedule) {
  state_layouts(stages, schedule);
  const Var block_x("block_x");
  const Var block_row("block_row");
  const Var row("row");
  stages.output.reorder(s, f, x, g, y)
      .vectorize(s)
      .unroll(f)
      .fuse(g, y, row)
      .gpu_tile(x, row, block_x, block_row, x, row, schedule.tuned("threads_across", {16, 32, 64}),
                schedule.tuned("threads_down", {8, 2, 4, 16}), TailStrategy::GuardWithIf)
      .never_partition_all();
  if (stages.fold.result.defined()) {
    fold_in_registers(stages.fold, {stages.output, x});
    load_runs_whole(stages.targets, {stages.output, x});
  }
}

void schedule_cpu(LevelWriter& stages, Schedule& schedule) {
  state_layouts(stages, schedule);
  const Var lane("lane");
  stages.output.split(x, x, lane, schedule.lanes(), TailStrategy::RoundUp)
      .reorder(lane, f, s, g, x, y)
      .vectorize(lane)
      .unroll(f);
  spread_rows(stages.output, stages.source, schedule);
  if (stages.fold.result.defined()) {
    stages.output.unroll(s);
    Func& result = stages.fold.result;
    result.compute_at(stages.output, g).store_in(MemoryType::Register).vectorize(x);
    result.update().vectorize(x);
    stages.fold.slots.compute_at(result, stages.fold.run)
        .store_in(MemoryType::Register)
        .reorder_storage(x, s)
        .vectorize(x)
        .unroll(s);
    stages.targets.compute_at(stages.output, g)
        .store_in(MemoryType::Stack)
        .reorder_storage(x, s)
        .vectorize(x)
        .unroll(s);
  }
}

void schedule_gpu(LevelReader& stages, Schedule& schedule) {
  state_layout(stages.source, kFields, schedule);
  const bool folds = stages.fold.result.defined();
  PerPixel pixels{stages.output, folds ? 1 : kSlotRun, !folds};
  schedule_gpu(pixels, schedule);
  if (folds) {
    fold_in_registers(stages.fold, {stages.output, x});
  } else {
    load_runs_whole(stages.fold.slots, {stages.output, x});
  }
}

/// Even and odd columns are in different fields, so each has its own vectors.
void schedule_cpu(LevelReader& stages, Schedule& schedule) {
  state_layout(stages.source, kFields, schedule);
  const Var lane("lane");
  const Var parity("parity");
  const auto by_parity = [&](Halide::Stage stage) {
    stage.split(x, x, lane, runtime::kRowAlignment, TailStrategy::RoundUp)
        .split(lane, lane, parity, 2)
        .reorder(lane, parity)
        .vectorize(lane)
        .unroll(parity);
  };
  by_parity(stages.output);
  stages.output.reorder(c, y);
  spread_over_cpu(stages.output, schedule);
  if (Func& result = stages.fold.result; result.defined()) {
    stages.output.bound(c, 0, 1);
    result.compute_at(stages.output, x).store_in(MemoryType::Register);
    by_parity(result);
    by_parity(result.update());
  }
}

}  // namespace haliflow::stereo
