// On the CPU the steps form a chain that slides down a tile, each a row behind the one before, so
// that only a few rows of each are alive and they stay in the nearest cache.

#include "schedules/ir.h"
#include "schedules/recurrence/recurrence.h"

namespace haliflow {
namespace {

using Halide::MemoryType;
using Halide::TailStrategy;

/// A call that returns its second argument, and whose first is to be added to the residual.
constexpr const char* kTally = "haliflow_tally";

/// Sums the tallied values in each task. As a second output of the pipeline, the residual would
/// run the whole chain again.
class SumTallies : public ir::IRMutator {
 public:
  SumTallies(std::string residual, int lanes)
      : residual_(std::move(residual)), sum_type_(Halide::Int(64, lanes)) {}

 private:
  using IRMutator::visit;

  Expr visit(const ir::Call* call) override {
    if (call->name != kTally) {
      return IRMutator::visit(call);
    }
    tallied_ = call->args[0];
    return call->args[1];
  }

  ir::Stmt visit(const ir::Store* store) override {
    tallied_ = Expr();
    const ir::Stmt stripped = IRMutator::visit(store);
    if (!tallied_.defined()) {
      return stripped;
    }
    return ir::Block::make(ir::add_to("sums", cast(sum_type_, tallied_)), stripped);
  }

  ir::Stmt visit(const ir::For* loop) override {
    if (loop->for_type != ir::ForType::Parallel) {
      return IRMutator::visit(loop);
    }
    const Expr total =
        ir::VectorReduce::make(ir::VectorReduce::Add, ir::load(sum_type_, "sums", 0), 1);
    const ir::Stmt task =
        ir::Block::make({ir::store("sums", 0, ir::make_zero(sum_type_)), mutate(loop->body),
                         ir::add_atomically(residual_, total)});
    return ir::For::make(
        loop->name, loop->min, loop->extent, loop->for_type, loop->partition_policy,
        loop->device_api,
        ir::allocate("sums", sum_type_.element_of(), MemoryType::Stack, sum_type_.lanes(), task));
  }

  std::string residual_;
  Halide::Type sum_type_;
  Expr tallied_;
};

}  // namespace

void schedule_cpu(Recurrence& recurrence, Schedule& schedule) {
  const int lanes = schedule.lanes();
  Func result = recurrence.result;
  std::vector<Func> rows = {recurrence.constants, recurrence.initial};
  Func state = recurrence.initial;
  Func change;
  for (int taken = 0; taken < schedule.tuned("fused_steps"); ++taken) {
    const Step step = recurrence.step(state);
    Func chosen("chosen");
    chosen(x, y, c) =
        select(taken < recurrence.steps, Tuple(step.next(x, y, c)), Tuple(state(x, y, c)));
    rows.insert(rows.end(), step.stages.begin(), step.stages.end());
    rows.push_back(chosen);
    state = chosen;
    change = step.change;
  }
  rows.pop_back();
  Tuple last = state(x, y, c);
  const Expr counts = recurrence.measure && c == 0 && x < recurrence.width;
  last[0] = ir::Call::make(last[0].type(), kTally, {select(counts, change(x, y), 0), last[0]},
                           ir::Call::PureExtern);
  result(x, y, c) = last;
  recurrence.residual() = Halide::undef<int64_t>();

  const Var lane("lane");
  const Var tile_x("tile_x");
  const Var tile_y("tile_y");
  const Var tile("tile");
  result.bound(c, 0, recurrence.channels)
      .split(x, x, lane, lanes, TailStrategy::RoundUp)
      .split(x, tile_x, x, schedule.tuned("tile_width") / lanes, TailStrategy::GuardWithIf)
      .split(y, tile_y, y, schedule.tuned("tile_height"), TailStrategy::GuardWithIf)
      .reorder(lane, c, x, y, tile_x, tile_y)
      .fuse(tile_x, tile_y, tile)
      .parallel(tile)
      .vectorize(lane)
      .unroll(c)
      .never_partition_all();
  for (Func& row : rows) {
    row.store_at(result, tile)
        .compute_at(result, y)
        .store_in(MemoryType::Stack)
        .split(x, x, lane, lanes, TailStrategy::RoundUp)
        .vectorize(lane)
        .never_partition_all();
    if (row.dimensions() == 3) {
      row.bound(c, 0, recurrence.channels).reorder(lane, c, x, y).unroll(c);
    }
  }
  schedule.add_pass([residual = recurrence.residual.name(), lanes](const ir::Stmt& pipeline) {
    return SumTallies(residual, lanes).mutate(pipeline);
  });
}

}  // namespace haliflow
