#include "schedules/gpu_math.h"

#include "schedules/ir.h"

namespace haliflow {
namespace {

using Halide::Expr;

class SingleInstructions : public ir::GpuMutator {
  using GpuMutator::visit;

  bool applies_to(const Halide::Type& type) const {
    return is_on_gpu() && type.element_of() == Halide::Float(32);
  }

  Expr instruction(const char* name, const std::vector<Expr>& arguments) {
    return ir::Call::make(arguments[0].type(), name, mutate(arguments), ir::Call::PureExtern);
  }

  template <typename Node>
  Expr extremum(const Node* node, const char* name) {
    return applies_to(node->type) ? instruction(name, {node->a, node->b}) : GpuMutator::visit(node);
  }

  Expr visit(const ir::Min* node) override { return extremum(node, "llvm.minnum.f32"); }
  Expr visit(const ir::Max* node) override { return extremum(node, "llvm.maxnum.f32"); }

  Expr visit(const ir::Call* call) override {
    if (is_on_gpu() && call->name == "sqrt_f32") {
      return instruction("llvm.nvvm.sqrt.approx.ftz.f", call->args);
    }
    if (call->is_intrinsic(ir::Call::abs) && applies_to(call->type)) {
      return instruction("llvm.fabs.f32", call->args);
    }
    return GpuMutator::visit(call);
  }

  Expr visit(const ir::Div* quotient) override {
    if (applies_to(quotient->type)) {
      return mutate(quotient->a) * instruction("llvm.nvvm.rcp.approx.ftz.f", {quotient->b});
    }
    return GpuMutator::visit(quotient);
  }

  /// The absolute difference that `term` converts to an int, if it is one.
  static const ir::Call* absolute_difference(const Expr& term) {
    const auto* cast = term.as<ir::Cast>();
    const ir::Call* call = cast ? ir::Call::as_intrinsic(cast->value, {ir::Call::absd}) : nullptr;
    return call != nullptr && call->args[0].type() == Halide::UInt(32) ? call : nullptr;
  }

  Expr visit(const ir::Add* sum) override {
    for (const auto& [term, rest] : {std::pair(sum->a, sum->b), std::pair(sum->b, sum->a)}) {
      const ir::Call* difference = absolute_difference(term);
      if (is_on_gpu() && sum->type == Halide::Int(32) && difference != nullptr) {
        return Halide::cast<int>(
            instruction("llvm.nvvm.sad.ui",
                        {difference->args[0], difference->args[1], Halide::cast<uint32_t>(rest)}));
      }
    }
    return GpuMutator::visit(sum);
  }
};

}  // namespace

void use_single_instruction_math(Schedule& schedule) {
  schedule.add_pass([](const ir::Stmt& pipeline) { return SingleInstructions().mutate(pipeline); });
}

}  // namespace haliflow
