#include "schedules/array/map.h"

#include "generators/array/formats.h"
#include "schedules/array/instructions.h"
#include "schedules/array/wide_access.h"

namespace haliflow::array {
namespace {

using Halide::Stage;
using Halide::TailStrategy;

const Var block_x("block_x");
const Var lane("lane");

/// Leaves x over pixels, whose channels are written out.
void split_into_pixels(Stage stage, int channels) {
  stage.split(x, x, c, channels, TailStrategy::RoundUp).unroll(c);
}

/// Near neighbours share their loads. For wider stencils that would take too many registers.
int rows_at_once(const Mapping& stages) {
  return stages.reach == 1 ? kStencilRows : 1;
}

/// A thread takes adjacent pixels. Without gaps, an image is one long row.
void take_runs(Stage stage, const Mapping& stages, Schedule& schedule) {
  const Var row("row");
  const Var thread("thread");
  const Var block_y(kWideLoop);
  const Expr height = stages.output.output_buffers()[0].height();
  const Expr across = select(height == 1, schedule.tuned("threads", {256, 128, 512}), 32);
  stage.split(x, x, lane, stages.run, TailStrategy::RoundUp)
      .split(y, y, row, rows_at_once(stages),
             rows_at_once(stages) > 1 ? TailStrategy::ShiftInwards : TailStrategy::RoundUp)
      .reorder(c, lane, row, x, y)
      .unroll(lane)
      .unroll(row)
      .gpu_tile(x, y, block_x, block_y, thread, y, across,
                select(height == 1, 1, schedule.tuned("threads_down", {4, 2, 8})),
                TailStrategy::GuardWithIf)
      .never_partition_all();
}

}  // namespace

void schedule_gpu(Mapping& stages, Schedule& schedule) {
  split_into_pixels(stages.output, stages.channels);
  Stage plain = stages.output.specialize(stages.is_plain);
  take_runs(plain, stages, schedule);
  if (stages.shortcut.defined()) {
    plain.specialize(stages.shortcut);
  }
  choose_instructions(schedule);
  access_widely(schedule);

  // Otherwise a warp takes adjacent pixels. A thread's are a multiple of any channels apart.
  const Var thread("thread");
  const Var block_y(kGuardedLoop);
  const Var row("row");
  constexpr int kThreads = 192;
  stages.output.split(x, x, thread, kThreads, TailStrategy::GuardWithIf)
      .split(x, block_x, lane, stages.padded.defined() ? 1 : std::min(stages.run, 8),
             TailStrategy::GuardWithIf)
      .split(y, y, row, rows_at_once(stages) > 1 ? 2 * rows_at_once(stages) : 1,
             TailStrategy::GuardWithIf)
      .reorder(c, lane, row, thread, block_x, y)
      .unroll(lane)
      .unroll(row)
      .gpu_threads(thread)
      .rename(y, block_y)
      .gpu_blocks(block_x, block_y)
      .never_partition_all();
  // Only for narrow neighbours does the arithmetic cost more than the memory.
  if (stages.shortcut.defined() && rows_at_once(stages) > 1 && stages.run > 4) {
    stages.output.specialize(stages.shortcut);
  }
}

void schedule_cpu(Mapping& stages, Schedule& schedule) {
  // Smaller tasks take less time than waking a thread.
  const int task_pixels = schedule.tuned("task_pixels", {1 << 17, 1 << 16, 1 << 18});
  const Var task("task");
  const Var piece("piece");
  const Halide::OutputImageParam result = stages.output.output_buffers()[0];
  const int lanes = schedule.lanes() * stages.run / 4;
  split_into_pixels(stages.output, stages.channels);
  // A padded input is copied tile by tile.
  const bool pads = stages.padded.defined();
  const int columns = pads ? 64 * stages.run : task_pixels;
  constexpr int kPaddedRows = 64;
  const Expr pixels = result.width() / stages.channels;
  const Expr rows = clamp(result.height(), 1, pads ? kPaddedRows : max(1, task_pixels / pixels));
  stages.output.split(x, piece, x, even_piece(pixels, columns), TailStrategy::GuardWithIf)
      .split(x, x, lane, lanes, TailStrategy::GuardWithIf)
      .split(y, task, y, rows, TailStrategy::GuardWithIf)
      .reorder(lane, c, x, y, piece, task)
      .fuse(piece, task, task)
      .vectorize(lane)
      .parallel(task)
      .never_partition(task, y);
  if (pads) {
    const int run = 16;
    stages.padded.compute_at(stages.output, task)
        .store_in(Halide::MemoryType::Stack)
        .bound_storage(x, columns + 2 * kMostChannels * stages.reach + run)
        .bound_storage(y, kPaddedRows + 2 * stages.reach)
        .vectorize(x, run, TailStrategy::RoundUp);
  }
  for (Func& table : stages.tables) {
    table.compute_root()
        .store_in(Halide::MemoryType::Stack)
        .bound(x, 0, kWidestVector + 16)
        .vectorize(x, 16);
  }
  if (stages.shortcut.defined()) {
    stages.output.specialize(stages.shortcut);
  }
}

}  // namespace haliflow::array
