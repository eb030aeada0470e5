#include "schedules/farneback/iterate.h"

namespace haliflow {

using Halide::MemoryType;
using Halide::TailStrategy;

// A block keeps its tile's equations, halo included, in shared memory. The halo is most of the
// cost, so the tile is as large as fits: the planes are filtered down one at a time, each into the
// room that the one before has freed. Each filter gives a thread a run of pixels along its own
// direction, so that their windows share loads.
void schedule_gpu(WindowedSolve& stages, Schedule& schedule) {
  const Var block_x("block_x");
  const Var block_y("block_y");
  const Var run("run");
  const Var thread("thread");
  constexpr int kRowRun = 4;
  const int tile_width = schedule.tuned("tile_width", {16, 20, 32, 36, 40, 48, 52, 64});
  const int tile_height = schedule.tuned("tile_height", {16, 8, 12, 18, 20, 24, 28, 30, 32, 36});
  const int column_run = schedule.tuned("column_run", {2, 4, 5, 6, 7, 8});
  const int threads = schedule.tuned("threads", {256, 384, 512, 640, 800, 928});
  const int wide = tile_width + 2 * stages.reach;
  check_registers_fit(threads, schedule);
  lay_out_expansions(stages.source, schedule);

  Func output = stages.output;
  output.bound(c, 0, 2)
      .split(x, x, run, kRowRun, TailStrategy::RoundUp)
      .tile(x, y, block_x, block_y, x, y, tile_width / kRowRun, tile_height,
            TailStrategy::GuardWithIf)
      .reorder(run, c, x, y, block_x, block_y)
      .fuse(x, y, thread)
      .gpu_blocks(block_x, block_y)
      .gpu_threads(thread)
      .vectorize(run)
      .unroll(c)
      .never_partition_all();
  stages.mean.compute_at(output, thread)
      .store_in(MemoryType::Register)
      .bound_extent(x, kRowRun)
      .bound_extent(y, 1)
      .unroll(x);

  for (auto& [down, shared] : stages.planes) {
    // With an odd stride, the rows that a warp reads fall in different banks.
    shared.compute_at(output, block_x)
        .bound_extent(x, wide)
        .bound_extent(y, tile_height)
        .bound_storage(x, wide | 1)
        .split(y, y, run, column_run, TailStrategy::RoundUp)
        .reorder(run, x, y)
        .fuse(x, y, thread)
        .gpu_threads(thread)
        .unroll(run)
        .never_partition_all();
    // Without registers, each store to shared memory makes the next pixel load afresh.
    if (schedule.stores("stores_columns")) {
      down.compute_at(shared, thread)
          .store_in(MemoryType::Register)
          .bound_extent(x, 1)
          .bound_extent(y, column_run)
          .unroll(y);
    }
  }

  // The warps take adjacent rows at one time, so that they find each other's taps in the cache.
  stages.source.equations.compute_at(output, block_x)
      .bound_extent(x, wide)
      .bound_extent(y, tile_height + 2 * stages.reach)
      .fuse(x, y, thread)
      .split(thread, run, thread, threads, TailStrategy::GuardWithIf)
      .reorder(run, thread)
      .gpu_threads(thread)
      .never_partition_all();
  if (schedule.tuned("unrolls", {0, 1}) != 0) {
    stages.source.equations.unroll(run);
  }
}

void schedule_cpu(WindowedSolve& stages, Schedule& schedule) {
  const Var lane("lane");
  const Var row("row");
  const Var tile("tile");
  const Var tile_y("tile_y");
  const int lanes = schedule.lanes();
  // Rows that are filtered together share their loads.
  constexpr int kRun = 4;
  const int tile_width = schedule.tuned("tile_width", {128, 256, 512, 1024});
  // The halo, and room for each stage to round up.
  const int widest = tile_width + 64;
  const auto in_vectors = [&](Func& func) -> Func& {
    return func.store_in(MemoryType::Stack)
        .bound_storage(x, widest)
        .split(x, x, lane, lanes, TailStrategy::RoundUp)
        .vectorize(lane);
  };

  Func output = stages.output;
  output.bound(c, 0, 2)
      .split(x, x, lane, lanes, TailStrategy::RoundUp)
      .tile(x, y, tile, tile_y, x, y, tile_width / lanes,
            schedule.tuned("tile_height", {32, 64, 128}), TailStrategy::GuardWithIf)
      .split(y, y, row, kRun)
      .reorder(lane, c, x, row, y, tile, tile_y)
      .fuse(tile, tile_y, tile)
      .parallel(tile)
      .vectorize(lane)
      .unroll(c)
      .never_partition_all();
  stages.mean.compute_at(output, x).store_in(MemoryType::Register).vectorize(x);
  for (auto& [down, wide] : stages.planes) {
    in_vectors(wide).compute_at(output, row);
    in_vectors(down).compute_at(output, y).bound_extent(y, kRun).reorder(lane, y, x).unroll(y);
  }
  in_vectors(stages.source.equations)
      .store_at(output, tile)
      .compute_at(output, y)
      .fold_storage(y, kRun + 2 * stages.reach);
  sample_by_pixel(stages.source, {stages.source.equations, y}, widest, schedule);
}

}  // namespace haliflow
