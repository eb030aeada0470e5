// On the CPU the steps form a chain that slides down a tile, each a row behind the one before, so
// that only a few rows of each are alive and they stay in the nearest cache.

#include <bit>

#include "schedules/ir.h"
#include "schedules/recurrence/recurrence.h"

namespace haliflow {
namespace {

using Halide::MemoryType;
using Halide::TailStrategy;

const Var tile_x("tile_x");

/// A call that returns its second argument, and whose first is to be added to the residual.
constexpr const char* kTally = "haliflow_tally";

/// Sums the tallied values in each tile. As a second output of the pipeline, the residual would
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
    ir::Stmt stripped = IRMutator::visit(store);
    if (!tallied_.defined()) {
      return stripped;
    }
    return ir::Block::make(ir::add_to("sums", 0, cast(sum_type_, tallied_)), stripped);
  }

  ir::Stmt visit(const ir::For* loop) override {
    if (!ir::ends_with(loop->name, tile_x.name())) {
      return IRMutator::visit(loop);
    }
    const Expr total =
        ir::VectorReduce::make(ir::VectorReduce::Add, ir::load(sum_type_, "sums", 0), 1);
    const ir::Stmt task =
        ir::Block::make({ir::store("sums", 0, ir::make_zero(sum_type_)), mutate(loop->body),
                         ir::add_atomically(residual_, 0, total)});
    return ir::rebuilt(
        *loop, loop->extent,
        ir::allocate("sums", sum_type_.element_of(), MemoryType::Stack, sum_type_.lanes(), task));
  }

  std::string residual_;
  Halide::Type sum_type_;
  Expr tallied_;
};

/// Ends the last band of rows at the image's edge. Halide slides a chain this deep only along a
/// loop that has no guard, so the schedule runs every band to its full height.
class TrimLastBand : public ir::IRMutator {
 public:
  TrimLastBand(const RDom& place, Expr height) : place_(place), height_(std::move(height)) {}

 private:
  using IRMutator::visit;

  ir::Stmt visit(const ir::For* loop) override {
    if (loop->name.contains(place_.y.name())) {
      excess_ = max((ir::int_variable(loop->name) + 1) * place_.x.extent() - height_, 0);
    } else if (loop->name.contains(place_.x.name())) {
      return ir::rebuilt(*loop, loop->extent - excess_, loop->body);
    }
    return IRMutator::visit(loop);
  }

  RDom place_;
  Expr height_;
  Expr excess_;
};

}  // namespace

void schedule_cpu(Recurrence& recurrence, Schedule& schedule) {
  const int lanes = schedule.lanes();
  const int fused_steps = schedule.tuned_with_solver("fused_steps", recurrence.steps_at_once);
  Func result = recurrence.result;
  std::vector<Func> chain = {recurrence.constants, recurrence.initial};
  Func state = recurrence.initial;
  Func change;
  for (int taken = 0; taken < fused_steps; ++taken) {
    const Step step = recurrence.step(state);
    Func chosen("chosen");
    chosen(x, y, c) =
        select(taken < recurrence.steps, elements(step.next(x, y, c)), elements(state(x, y, c)));
    chain.insert(chain.end(), step.stages.begin(), step.stages.end());
    chain.push_back(chosen);
    state = chosen;
    change = step.change;
  }
  chain.pop_back();

  const int tile_height = schedule.tuned("tile_height", {16, 32, 48, 64, 128});
  const RDom place(0, tile_height, 0, (recurrence.height - 1) / tile_height + 1, "place");
  const Expr row = place.y * tile_height + place.x;
  Tuple last = elements(state(x, row, c));
  if (recurrence.measure.defined()) {
    const Expr counts = recurrence.measure && c == 0 && x < recurrence.width;
    last[0] = ir::Call::make(last[0].type(), kTally, {select(counts, change(x, row), 0), last[0]},
                             ir::Call::PureExtern);
    schedule.add_pass([residual = recurrence.residual.name(), lanes](const ir::Stmt& pipeline) {
      return SumTallies(residual, lanes).mutate(pipeline);
    });
  }
  declare_outputs(recurrence);
  result(x, unsafe_promise_clamped(row, 0, recurrence.height - 1), c) = last;

  const Var lane("lane");
  result.bound(c, 0, recurrence.channels)
      .update()
      .allow_race_conditions()
      .split(x, x, lane, lanes, TailStrategy::RoundUp)
      .split(x, tile_x, x, schedule.tuned("tile_width", {128, 192, 320, 448, 640, 960}) / lanes,
             TailStrategy::GuardWithIf)
      .reorder(lane, c, x, place.x, tile_x, place.y)
      .parallel(tile_x)
      .parallel(place.y)
      .vectorize(lane)
      .unroll(c)
      .never_partition_all();
  // Each step is `reach` rows behind the one before, and they all read the constants.
  const auto rows_for = [&](unsigned steps) {
    return static_cast<int>(std::bit_ceil(steps * recurrence.reach + 1));
  };
  for (Func& link : chain) {
    link.store_at(result, tile_x)
        .compute_at(result, place.x)
        .store_in(MemoryType::Stack)
        .align_storage(x, lanes)
        .fold_storage(y, rows_for(link.dimensions() == 3 ? 1 : fused_steps))
        .split(x, x, lane, lanes, TailStrategy::RoundUp)
        .vectorize(lane)
        .never_partition_all();
    if (link.dimensions() == 3) {
      link.bound(c, 0, recurrence.channels).reorder(lane, c, x, y).unroll(c);
    }
  }
  schedule.add_pass([place, height = recurrence.height](const ir::Stmt& pipeline) {
    return TrimLastBand(place, height).mutate(pipeline);
  });
}

}  // namespace haliflow
