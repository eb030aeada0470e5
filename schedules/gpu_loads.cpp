#include "schedules/gpu_loads.h"

#include <utility>

#include "schedules/ir.h"

namespace haliflow {
namespace {

using Halide::Expr;

class HoistLoads : public ir::IRMutator {
 public:
  HoistLoads(std::string func, Expr never) : func_(std::move(func)), never_(std::move(never)) {}

 private:
  using IRMutator::visit;

  ir::Stmt visit(const ir::ProducerConsumer* node) override {
    if (node->name != func_ || !node->is_producer) {
      return IRMutator::visit(node);
    }
    const ir::ScopedValue<bool> scope(in_producer_, true);
    ir::Stmt body = mutate(ir::substitute_in_all_lets(node->body));
    // Uses do not rise past a branch, and loads do not sink past one that might overwrite them.
    std::map<std::string, ir::Stmt> overwrites;
    for (const auto& [load, name] : loads_) {
      const std::string& buffer = load.as<ir::Load>()->name;
      overwrites[buffer] = ir::store(buffer, 0, ir::make_zero(load.type().element_of()));
    }
    for (const auto& [buffer, overwrite] : overwrites) {
      body = ir::Block::make(ir::IfThenElse::make(never_, overwrite), body);
    }
    for (const auto& [load, name] : loads_) {
      body = ir::LetStmt::make(name, load, body);
    }
    return body;
  }

  ir::Stmt visit(const ir::LetStmt* let) override {
    return in_producer_ ? mutate(ir::substitute(let->name, let->value, let->body))
                        : IRMutator::visit(let);
  }

  Expr visit(const ir::Load* load) override {
    if (!in_producer_) {
      return IRMutator::visit(load);
    }
    const auto entry = loads_.try_emplace(load, ir::unique_name("loaded")).first;
    return ir::Variable::make(load->type, entry->second);
  }

  std::string func_;
  Expr never_;
  bool in_producer_ = false;
  std::map<Expr, std::string, ir::IRDeepCompare> loads_;
};

}  // namespace

void issue_loads_first(const Halide::Func& func, const Expr& never, Schedule& schedule) {
  schedule.add_pass([name = func.name(), never](const ir::Stmt& pipeline) {
    return HoistLoads(name, never).mutate(pipeline);
  });
}

}  // namespace haliflow
