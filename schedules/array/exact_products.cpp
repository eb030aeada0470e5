#include "schedules/array/exact_products.h"

#include "schedules/ir.h"

namespace haliflow::array {
namespace {

class RoundProducts : public ir::IRMutator {
  using IRMutator::visit;

  ir::Stmt visit(const ir::For* loop) override {
    const ir::ScopedValue<bool> scope(on_gpu_, on_gpu_ || ir::is_gpu(loop->for_type));
    return IRMutator::visit(loop);
  }

  Halide::Expr visit(const ir::Call* call) override {
    if (!on_gpu_ || !call->is_intrinsic(ir::Call::strict_mul)) {
      return IRMutator::visit(call);
    }
    return ir::Call::make(call->type,
                          call->type.bits() == 32 ? "llvm.nvvm.mul.rn.f" : "llvm.nvvm.mul.rn.d",
                          mutate(call->args), ir::Call::PureExtern);
  }

  bool on_gpu_ = false;
};

}  // namespace

void keep_products_exact(Schedule& schedule) {
  schedule.add_pass([](const ir::Stmt& pipeline) { return RoundProducts().mutate(pipeline); });
}

}  // namespace haliflow::array
