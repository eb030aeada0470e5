// Schedules for generators/array/smooth.cpp. A tile filters the columns that its rows need.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/array/map.h"
#include "schedules/schedule.h"

namespace haliflow::array {

/// Each Func reads the one before.
struct Smoothing {
  Halide::ImageParam image;
  Func down{"down"};
  Func line{"line"};
  Func padded{"padded"};
  Func across{"across"};
  Func result;
  RDom tap;
  /// The most elements that the filter along the rows reads, each way.
  int halo = 0;
};

/// A thread takes a column of the tile, whose rows share their taps.
inline void schedule_gpu(Smoothing& stages, Schedule& schedule) {
  using Halide::MemoryType;
  using Halide::TailStrategy;
  const Var block_x("block_x");
  const Var block_y("block_y");
  const Var turn("turn");
  const int threads = schedule.tuned("threads", {256, 192, 384});
  const int rows = schedule.tuned("column_run", {8, 4});
  // This leaves threads for the halo of a usual window.
  const int width = threads - 64;
  stages.result.tile(x, y, block_x, block_y, x, y, width, rows, TailStrategy::GuardWithIf)
      .reorder(y, x)
      .unroll(y)
      .gpu_blocks(block_x, block_y)
      .gpu_threads(x)
      .never_partition_all();
  for (Func shared : {stages.line, stages.padded}) {
    shared.compute_at(stages.result, block_x)
        .bound_storage(x, width + 2 * stages.halo + 16)
        .bound_extent(y, rows)
        .split(x, turn, x, threads, TailStrategy::GuardWithIf)
        .reorder(y, turn, x)
        .unroll(y)
        .gpu_threads(x)
        .never_partition_all();
  }
  stages.down.compute_at(stages.line, turn);
  stages.across.compute_at(stages.result, x);
  for (Func sums : {stages.down, stages.across}) {
    sums.store_in(MemoryType::Register).bound_extent(x, 1).bound_extent(y, rows).unroll(y);
    sums.update().reorder(y, stages.tap).unroll(y).never_partition_all();
  }
}

/// Several vectors are summed at once, to hide the latency of each sum.
inline void schedule_cpu(Smoothing& stages, Schedule& schedule) {
  using Halide::MemoryType;
  using Halide::TailStrategy;
  const Var piece("piece");
  const Var task("task");
  const Var lane("lane");
  constexpr int kPiece = 4096;
  const int run = schedule.tuned("vectors", {4, 2, 8}) * schedule.lanes();
  const Halide::OutputImageParam result = stages.result.output_buffers()[0];
  const Expr rows = clamp((1 << 16) / result.width(), 64, 1 << 16);
  stages.result
      .tile(x, y, piece, task, x, y, even_piece(result.width(), kPiece), min(rows, result.height()),
            TailStrategy::GuardWithIf)
      .fuse(piece, task, task)
      .parallel(task);
  for (Func row : {stages.line, stages.padded}) {
    row.compute_at(stages.result, y)
        .store_in(MemoryType::Stack)
        .bound_storage(x, kPiece + 2 * stages.halo + 16 + run)
        .bound_extent(y, 1);
  }
  stages.padded.vectorize(x, schedule.lanes(), TailStrategy::RoundUp);
  const auto sum_in_registers = [&](Func sums, Func user) {
    user.split(x, x, lane, run, TailStrategy::GuardWithIf).vectorize(lane);
    sums.compute_at(user, x)
        .store_in(MemoryType::Stack)
        .bound_storage(x, run)
        .vectorize(x, run, TailStrategy::GuardWithIf);
    sums.update().vectorize(x, run, TailStrategy::GuardWithIf);
  };
  sum_in_registers(stages.down, stages.line);
  sum_in_registers(stages.across, stages.result);
  // The hardware does not see that only the lowest row of a window is new.
  stages.down.prefetch(stages.image, y, y, stages.tap.x.extent() + 2,
                       Halide::PrefetchBoundStrategy::NonFaulting);
}

}  // namespace haliflow::array
