#include "schedules/array/instructions.h"

#include "schedules/ir.h"

namespace haliflow::array {
namespace {

using Halide::Expr;

class ChooseInstructions : public ir::GpuMutator {
  using GpuMutator::visit;

  Expr visit(const ir::Call* call) override {
    if (is_on_gpu() && call->is_intrinsic(ir::Call::strict_mul)) {
      return ir::Call::make(call->type,
                            call->type.bits() == 32 ? "llvm.nvvm.mul.rn.f" : "llvm.nvvm.mul.rn.d",
                            mutate(call->args), ir::Call::PureExtern);
    }
    return is_narrow_distance(call) ? cast(call->type, distance(*call)) : GpuMutator::visit(call);
  }

  Expr visit(const ir::Cast* conversion) override {
    const auto* call = conversion->value.as<ir::Call>();
    return is_narrow_distance(call) ? cast(conversion->type, distance(*call))
                                    : GpuMutator::visit(conversion);
  }

  // Halide writes every ordering of integers as one of these two.
  Expr visit(const ir::LT* less) override { return compared(less); }
  Expr visit(const ir::LE* at_most) override { return compared(at_most); }

  template <typename Ordering>
  Expr compared(const Ordering* ordering) {
    const Expr& a = ordering->a;
    const Expr& b = ordering->b;
    if (!is_narrow_distance(a.as<ir::Call>()) && !is_narrow_distance(b.as<ir::Call>())) {
      return GpuMutator::visit(ordering);
    }
    return Ordering::make(mutate(Halide::cast<int>(a)), mutate(Halide::cast<int>(b)));
  }

  bool is_narrow_distance(const ir::Call* call) const {
    return is_on_gpu() && call != nullptr && call->is_intrinsic(ir::Call::absd) &&
           call->type.bits() < 32;
  }

  Expr distance(const ir::Call& call) {
    const auto wide = [&](int i) { return Halide::cast<int>(mutate(call.args[i])); };
    return ir::Call::make(Halide::Int(32), "llvm.nvvm.sad.i", {wide(0), wide(1), 0},
                          ir::Call::PureExtern);
  }
};

}  // namespace

void choose_instructions(Schedule& schedule) {
  schedule.add_pass([](const ir::Stmt& pipeline) { return ChooseInstructions().mutate(pipeline); });
}

}  // namespace haliflow::array
