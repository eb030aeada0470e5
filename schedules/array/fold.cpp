#include "schedules/array/fold.h"

#include "generators/array/formats.h"
#include "schedules/array/instructions.h"
#include "schedules/array/last_block.h"
#include "schedules/array/wide_access.h"
#include "schedules/ir.h"

namespace haliflow::array {
namespace {

using Halide::LoopLevel;
using Halide::MemoryType;
using Halide::TailStrategy;

/// Halide skips a stretch that does not count, and so the loads of the next could not start early.
class AlwaysProduce : public ir::IRMutator {
 public:
  explicit AlwaysProduce(std::string func) : func_(std::move(func)) {}

 private:
  using IRMutator::visit;

  ir::Stmt visit(const ir::IfThenElse* guard) override {
    const auto* stage = guard->then_case.as<ir::ProducerConsumer>();
    return stage != nullptr && stage->name == func_ ? guard->then_case : IRMutator::visit(guard);
  }

  std::string func_;
};

/// Each thread merges in registers, and shares only the result.
void share(Func func, const LoopLevel& level, const Var& across, const Var& down) {
  Func shared = func.in();
  shared.compute_at(level).gpu_threads(across, down).never_partition_all();
  func.compute_at(shared, across).store_in(MemoryType::Register);
}

/// The totals stay in the registers of the threads that write them.
void merge_in_shared_memory(LaneMerger& tree, const LoopLevel& level, const LoopLevel& thread) {
  for (Func func : {tree.columns, tree.classes}) {
    func.compute_at(level).bound_extent(block, 1).gpu_threads(t).never_partition_all();
  }
  tree.classes.bound(t, 0, 12);
  tree.totals.compute_at(thread).store_in(MemoryType::Register).bound_extent(block, 1);
}

void keep_on_stack(const std::vector<Func>& funcs, const LoopLevel& level) {
  for (Func func : funcs) {
    func.compute_at(level).store_in(MemoryType::Stack).bound_extent(block, 1);
  }
}

}  // namespace

void schedule_gpu(Folding& stages, Schedule& schedule) {
  LaneWork& work = stages.work;
  const LoopLevel in_block(stages.partials, block);
  stages.partials.gpu_blocks(block).gpu_threads(t).unroll(c).never_partition_all();
  stages.of_block.lanes.compute_at(in_block).gpu_threads(t, u).never_partition_all();
  merge_in_shared_memory(stages.of_block, in_block, {stages.partials, t});

  work.lane.compute_at(stages.of_block.lanes, t).store_in(MemoryType::Register);
  work.part.compute_at(work.lane, work.stretch.x).store_in(MemoryType::Register);
  Halide::Stage steps = work.part.update().never_partition_all();
  // In a narrow row each load has an address of its own, and a T4 would spill those of two images.
  (work.reads_byte_pairs ? steps.specialize(work.has_runs || work.is_wide) : steps)
      .unroll(work.step);
  Halide::Stage update = work.lane.update();
  update.never_partition_all();
  if (!Halide::Internal::can_prove(!work.has_runs)) {
    update.specialize(work.has_runs)
        .unroll(work.stretch.x)
        .rename(work.stretch.y, Halide::RVar(kWideLoop));
  }
  update.specialize(work.is_wide);

  stages.values.gpu_tile(x, block, x, stages.values_per_channel, TailStrategy::RoundUp)
      .never_partition_all();
  share(stages.of_image.lanes, {stages.values, block}, t, u);
  stages.of_image.lanes.bound_extent(block, 1)
      .update()
      .rename(stages.of_image.lanes.rvars()[0], Halide::RVar(kReceivingLoop))
      .never_partition_all();
  merge_in_shared_memory(stages.of_image, {stages.values, block}, {stages.values, x});

  choose_instructions(schedule);
  schedule.add_pass([part = work.part.name()](const ir::Stmt& pipeline) {
    return AlwaysProduce(part).mutate(pipeline);
  });
  access_widely(schedule);
  finish_in_last_block(schedule, stages.partials.name());
}

void schedule_cpu(Folding& stages, Schedule& schedule) {
  // LLVM makes a poor job of vectors whose length is no power of two.
  const int vector = schedule.tuned("lanes", {16, 8});
  const Var piece("piece");
  LaneWork& work = stages.work;
  LaneMerger& tree = stages.of_block;
  stages.partials.parallel(block).unroll(c);
  keep_on_stack({work.lane, tree.classes}, {stages.partials, block});
  keep_on_stack({tree.totals}, {stages.partials, t});
  work.lane.bound(t, 0, kFoldLanes).bound(u, 0, stages.rows).vectorize(t, vector);
  work.lane.update()
      .split(t, piece, t, vector)
      .reorder(t, piece, work.stretch.x, work.stretch.y, work.stretch.z)
      .vectorize(t)
      .unroll(piece)
      .never_partition(work.stretch.z)
      .specialize(work.is_wide);
  work.lane.update().never_partition_all();
  work.part.compute_at(work.lane, piece).store_in(MemoryType::Register).vectorize(t);
  work.part.update().vectorize(t);
  tree.classes.bound(t, 0, 12).vectorize(t, 4).unroll(t);

  stages.values.split(x, block, x, stages.values_per_channel, TailStrategy::RoundUp);
  keep_on_stack({stages.of_image.lanes}, {stages.values, block});
}

void schedule_gpu(ColumnFolding& stages, Schedule& schedule) {
  stages.line
      .gpu_tile(x, block, x, schedule.tuned("threads_across", {32, 16}), TailStrategy::GuardWithIf)
      .never_partition_all();
  share(stages.lanes, {stages.line, block}, x, u);
  stages.lanes.update().never_partition_all();
  stages.totals.compute_at(stages.line, x).store_in(MemoryType::Register);
}

/// A task takes a strip whose sums stay in the cache.
void schedule_cpu(ColumnFolding& stages, Schedule& schedule) {
  const Var strip("strip");
  const int columns = schedule.tuned("tile_width", {1024, 512, 2048});
  stages.line.split(x, strip, x, columns, TailStrategy::GuardWithIf)
      .parallel(strip)
      .vectorize(x, schedule.lanes(), TailStrategy::GuardWithIf);
  for (Func func : {stages.lanes, stages.totals}) {
    func.compute_at(stages.line, strip)
        .store_in(MemoryType::Stack)
        .bound_storage(x, columns)
        .vectorize(x, schedule.lanes(), TailStrategy::RoundUp);
    func.update().reorder(x, func.rvars()[0]).vectorize(x, schedule.lanes(), TailStrategy::RoundUp);
  }
}

}  // namespace haliflow::array
