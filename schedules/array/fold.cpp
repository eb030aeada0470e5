#include "schedules/array/fold.h"

#include "generators/array/formats.h"
#include "schedules/array/exact_products.h"
#include "schedules/array/wide_access.h"

namespace haliflow::array {
namespace {

using Halide::LoopLevel;
using Halide::MemoryType;
using Halide::TailStrategy;

/// Each thread merges in registers, and shares only the result.
void share(Func func, const LoopLevel& block, const Var& across, const Var& down) {
  Func shared = func.in();
  shared.compute_at(block).reorder(across, down).gpu_threads(across, down).never_partition_all();
  func.compute_at(shared, across).store_in(MemoryType::Register);
}

void unroll_update(Func func) {
  func.update().unroll(func.rvars()[0]);
}

}  // namespace

void schedule_gpu(Folding& stages, Schedule& schedule) {
  keep_products_exact(schedule);
  const LoopLevel block(stages.partials, x);
  stages.partials.gpu_blocks(x, y).gpu_threads(c).never_partition_all();
  stages.lanes.compute_at(block)
      .bound(c, 0, stages.sides)
      .reorder(c, t, u)
      .unroll(c)
      .gpu_threads(t, u)
      .never_partition_all();
  stages.lane.compute_at(stages.lanes, t).store_in(MemoryType::Register);
  Halide::Stage update = stages.lane.update();
  update.unroll(stages.element.x).unroll(stages.element.y).never_partition_all();
  if (!is_const(stages.has_runs)) {
    const Halide::RVar run(kWideLoop);
    update.specialize(stages.has_runs).rename(stages.element.z, run);
    access_widely(schedule);
  }
  for (const Func& func : {stages.columns, stages.classes, stages.totals}) {
    share(func, block, t, c);
    unroll_update(func);
  }
}

void schedule_cpu(Folding& stages, Schedule& /*schedule*/) {
  const Var block("block");
  stages.partials.fuse(x, y, block).parallel(block);
  const auto keep = [&](Func func) {
    func.compute_at(stages.partials, block)
        .store_in(MemoryType::Stack)
        .bound_extent(x, 1)
        .bound_extent(y, 1);
  };
  for (const Func& func : {stages.lane, stages.columns, stages.classes, stages.totals}) {
    keep(func);
  }
  stages.totals.bound(c, 0, stages.sides).bound(t, 0, kMostChannels);
  stages.classes.bound(t, 0, 12);
  stages.columns.bound(t, 0, kFoldLanes);
  stages.lane.vectorize(t)
      .update()
      .reorder(t, stages.element.x)
      .vectorize(t)
      .never_partition(t, stages.element.z);
  stages.lane.bound(t, 0, kFoldLanes).bound(u, 0, stages.rows);
  for (Func func : {stages.columns, stages.classes}) {
    func.bound(c, 0, stages.sides).unroll(c).vectorize(t).update().unroll(c).vectorize(t);
  }
}

void schedule_gpu(Finishing& stages, Schedule& /*schedule*/) {
  const Var block("block");
  stages.values.gpu_tile(x, block, x, 8, TailStrategy::GuardWithIf).never_partition_all();
  for (const Func& func : {stages.lanes, stages.groups}) {
    share(func, {stages.values, block}, t, c);
  }
  stages.totals.compute_at(stages.values, x).store_in(MemoryType::Register).bound_extent(c, 1);
  unroll_update(stages.groups);
  unroll_update(stages.totals);
  stages.lanes.in().bound(c, 0, stages.sides);
  stages.groups.in().bound(c, 0, stages.sides);
}

void schedule_cpu(Finishing& stages, Schedule& /*schedule*/) {
  for (Func func : {stages.lanes, stages.groups, stages.totals}) {
    func.compute_at(stages.values, x).store_in(MemoryType::Stack).bound_extent(c, 1);
  }
}

void schedule_gpu(ColumnFolding& stages, Schedule& /*schedule*/) {
  const Var block("block");
  stages.line.gpu_tile(x, block, x, 32, TailStrategy::GuardWithIf).never_partition_all();
  share(stages.lanes, {stages.line, block}, x, u);
  stages.lanes.update().never_partition_all();
  stages.totals.compute_at(stages.line, x).store_in(MemoryType::Register);
}

/// A task takes a strip whose sums stay in the cache.
void schedule_cpu(ColumnFolding& stages, Schedule& schedule) {
  const Var strip("strip");
  constexpr int kStrip = 1024;
  stages.line.split(x, strip, x, kStrip, TailStrategy::GuardWithIf)
      .parallel(strip)
      .vectorize(x, schedule.lanes(), TailStrategy::GuardWithIf);
  for (Func func : {stages.lanes, stages.totals}) {
    func.compute_at(stages.line, strip)
        .store_in(MemoryType::Stack)
        .bound_storage(x, kStrip)
        .vectorize(x, schedule.lanes(), TailStrategy::RoundUp);
    func.update().reorder(x, func.rvars()[0]).vectorize(x, schedule.lanes(), TailStrategy::RoundUp);
  }
}

}  // namespace haliflow::array
