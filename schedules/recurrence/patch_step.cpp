#include "schedules/recurrence/patch_step.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace haliflow {
namespace {

constexpr int kFloatsPerTrade = 4;  // the widest access to shared memory

int constant(const Expr& value) {
  const auto number = ir::as_const_int(ir::simplify(value));
  _halide_user_assert(number) << "A step reads at " << value << ", which is not a fixed offset\n";
  return static_cast<int>(*number);
}

}  // namespace

/// Rewrites a Func's definition for one cell.
class PatchStep::CallLowering : public ir::IRMutator {
 public:
  CallLowering(PatchStep& step, const Cell& cell)
      : step_(step),
        in_patch_{{x.name(), cell.column}, {y.name(), cell.row}, {c.name(), cell.channel}},
        in_image_{{x.name(), step.place_.first_x + cell.column},
                  {y.name(), step.place_.first_y + cell.row},
                  {c.name(), cell.channel}} {}

 private:
  using IRMutator::visit;

  Expr visit(const ir::Variable* variable) override {
    return ir::substitute(in_image_, Expr(variable));
  }

  // A choice that the place in the patch settles, such as a checkerboard's, trades no unused edges.
  Expr visit(const ir::Select* choice) override {
    const Expr settled = ir::simplify(mutate(choice->condition));
    if (ir::is_const(settled)) {
      return mutate(ir::is_const_one(settled) ? choice->true_value : choice->false_value);
    }
    return IRMutator::visit(choice);
  }

  Expr visit(const ir::Call* call) override {
    if (call->call_type != ir::Call::Halide) {
      return IRMutator::visit(call);
    }
    const auto coordinate = [&](size_t axis) {
      return axis < call->args.size() ? constant(ir::substitute(in_patch_, call->args[axis])) : 0;
    };
    const Cell cell{call->name, call->value_index, coordinate(2), coordinate(0), coordinate(1)};
    const bool held = std::ranges::contains(step_.held_, call->name);
    return held ? step_.read(cell) : step_.evaluate(Func(ir::Function(call->func)), cell);
  }

  PatchStep& step_;
  std::map<std::string, Expr> in_patch_;
  std::map<std::string, Expr> in_image_;
};

PatchStep::PatchStep(const Recurrence& recurrence, Tile tile, ThreadPlace place)
    : tile_(std::move(tile)), place_(std::move(place)), channels_(recurrence.channels) {
  const Func& state = recurrence.initial;
  const Step step = recurrence.step(state);
  // With two trades, each one's barrier keeps the other's edges from being overwritten early.
  _halide_user_assert(!step.stages.empty()) << "A step needs a stage before its result\n";
  held_ = {state.name(), recurrence.constants.name()};
  std::vector<ir::Stmt> computations;
  for (const Func& stage : step.stages) {
    computations.push_back(compute(stage));
    held_.push_back(stage.name());
  }

  std::vector<ir::Stmt> advance = {compute(step.next)};
  for (Cell cell : own_cells(step.next)) {
    const Expr value = read(cell);
    cell.func = state.name();
    advance.push_back(ir::store(kRegisters, slot(cell), value));
  }
  advance_ = ir::Block::make(advance);

  change_ = 0;
  for (const Cell& cell : step.change.defined() ? own_cells(step.change) : std::vector<Cell>()) {
    const Expr inside = place_.first_x + cell.column < recurrence.width &&
                        place_.first_y + cell.row < recurrence.height;
    change_ += select(inside, evaluate(step.change, cell), 0);
  }

  // Only now is it known which edges the step reads.
  trade_constants_ = trade_edges(recurrence.constants);
  std::vector<ir::Stmt> statements = {trade_edges(state)};
  for (size_t i = 0; i < step.stages.size(); ++i) {
    statements.insert(statements.end(), {computations[i], trade_edges(step.stages[i])});
  }
  compute_stages_ = ir::Block::make(statements);
}

int PatchStep::slot(const Cell& cell) {
  return slots_.try_emplace(cell, registers()).first->second;
}

std::vector<PatchStep::Cell> PatchStep::own_cells(const Func& func) const {
  std::vector<Cell> cells;
  for (int pixel = 0; pixel < tile_.patch_pixels(); ++pixel) {
    for (int channel = 0; channel < (func.dimensions() == 3 ? channels_ : 1); ++channel) {
      for (int element = 0; element < func.outputs(); ++element) {
        cells.push_back({func.name(), element, channel, pixel % tile_.across.patch,
                         pixel / tile_.across.patch});
      }
    }
  }
  return cells;
}

Expr PatchStep::read(const Cell& cell) {
  return ir::load(Halide::Float(32), kRegisters, slot(cell));
}

// Common subexpressions are left to LLVM: Halide's simplifier would reassociate them apart.
Expr PatchStep::evaluate(const Func& func, const Cell& cell) {
  return CallLowering(*this, cell).mutate(ir::substitute_in_all_lets(func.values()[cell.element]));
}

ir::Stmt PatchStep::compute(const Func& func) {
  std::vector<ir::Stmt> stores;
  for (const Cell& cell : own_cells(func)) {
    const Expr value = evaluate(func, cell);
    stores.push_back(ir::store(kRegisters, slot(cell), value));
  }
  return ir::Block::make(stores);
}

ir::Stmt PatchStep::trade_edges(const Func& func) {
  std::map<std::pair<int, int>, std::vector<Cell>> wanted_from;
  for (const auto& [cell, index] : slots_) {
    const std::pair owner{ir::div_imp(cell.column, tile_.across.patch),
                          ir::div_imp(cell.row, tile_.down.patch)};
    if (cell.func == func.name() && owner != std::pair{0, 0}) {
      wanted_from[owner].push_back(cell);
    }
  }

  if (wanted_from.empty()) {
    return ir::Evaluate::make(0);
  }

  std::vector<ir::Stmt> sends;
  std::vector<ir::Stmt> receives = {ir::barrier()};
  for (const auto& [owner, cells] : wanted_from) {
    // A thread on the tile's edge has no such neighbour, and any stale value will do.
    const Expr neighbour = clamp(place_.index + owner.first + owner.second * tile_.across.threads,
                                 0, tile_.across.threads * tile_.down.threads - 1);
    for (size_t first = 0; first < cells.size(); first += kFloatsPerTrade) {
      const size_t count = std::min<size_t>(kFloatsPerTrade, cells.size() - first);
      const int lanes = static_cast<int>(std::bit_ceil(count));
      const Expr received =
          ir::load(Halide::Float(32, lanes), kShared, shared_floats_ + neighbour * lanes);
      std::vector<Expr> sent(lanes, 0.0F);
      for (size_t lane = 0; lane < count; ++lane) {
        Cell cell = cells[first + lane];
        receives.push_back(ir::store(kRegisters, slot(cell), ir::lane(received, lane)));
        cell.column -= owner.first * tile_.across.patch;
        cell.row -= owner.second * tile_.down.patch;
        sent[lane] = read(cell);
      }
      sends.push_back(
          ir::store(kShared, shared_floats_ + place_.index * lanes, ir::vector_of(sent)));
      shared_floats_ += tile_.max_threads * lanes;
    }
  }
  sends.insert(sends.end(), receives.begin(), receives.end());
  return ir::Block::make(sends);
}

}  // namespace haliflow
