#include "schedules/recurrence/resident_loop.h"

#include <map>
#include <utility>

#include "schedules/recurrence/block_sum.h"
#include "schedules/recurrence/patch_step.h"

namespace haliflow {
namespace {

using Halide::Float;
using Halide::MemoryType;

class ResidentLoop : public ir::IRMutator {
 public:
  ResidentLoop(const std::string& patch, const Recurrence& recurrence, const Tile& tile)
      : patch_(patch), recurrence_(recurrence), fields_(recurrence), tile_(tile) {}

  bool is_inserted() const { return shared_floats_ > 0; }

 private:
  using IRMutator::visit;

  ir::Stmt visit(const ir::For* loop) override {
    // Halide ends the names of GPU loops with the name of their index, such as ".block_id_x".
    indices_[loop->name.substr(loop->name.rfind('.'))] = ir::int_variable(loop->name);
    ir::Stmt result = IRMutator::visit(loop);
    if (ir::ends_with(loop->name, ir::gpu_thread_name(1))) {
      result = ir::allocate(PatchStep::kShared, Float(32), MemoryType::GPUShared, shared_floats_,
                            result);
    }
    return result;
  }

  ir::Stmt visit(const ir::Allocate* allocation) override {
    // Halide numbers the allocations that it puts in registers.
    if (ir::starts_with(allocation->name, patch_ + ".")) {
      patch_storage_ = allocation->name;
    }
    return IRMutator::visit(allocation);
  }

  ir::Stmt visit(const ir::IfThenElse* branch) override {
    const bool inserted_before = is_inserted();
    const bool inside_kernel = !indices_.empty();
    ir::Stmt result = IRMutator::visit(branch);
    _halide_user_assert(!inside_kernel || is_inserted() == inserted_before)
        << "The steps would be inside a branch, which a barrier must not be\n";
    return result;
  }

  ir::Stmt visit(const ir::ProducerConsumer* node) override {
    if (node->name != patch_ || node->is_producer) {
      return IRMutator::visit(node);
    }
    const Expr thread_x = indices_.at(ir::gpu_thread_name(0));
    const Expr thread_y = indices_.at(ir::gpu_thread_name(1));
    const Expr block_x = indices_.at(ir::gpu_block_name(0));
    const Expr block_y = indices_.at(ir::gpu_block_name(1));
    const ThreadPlace place{thread_y * tile_.across.threads + thread_x,
                            tile_.across.first_pixel(block_x, thread_x),
                            tile_.down.first_pixel(block_y, thread_y)};
    const Expr is_stored =
        tile_.across.is_stored(block_x, thread_x) && tile_.down.is_stored(block_y, thread_y);

    PatchStep step(recurrence_, tile_, place);
    const Expr steps = ir::int_variable("steps");
    const BlockSum changes(PatchStep::kShared, step.shared_floats(), place.index);
    const auto repeat = [&](const Expr& count) {
      return ir::serial_loop("step", count, ir::Block::make(step.compute_stages(), step.advance()));
    };
    ir::Stmt all_steps = repeat(steps);
    ir::Stmt finish = ir::IfThenElse::make(is_stored, node->body);
    if (recurrence_.measure.defined()) {
      // The last step is written out again, so that the others do not pay for the measurement.
      const Expr measure = recurrence_.measure && steps > 0;
      const ir::Stmt measured_step =
          ir::Block::make({changes.clear(), step.compute_stages(),
                           changes.add(select(is_stored, step.change(), 0)), step.advance()});
      all_steps = ir::Block::make(repeat(steps - cast<int>(measure)),
                                  ir::IfThenElse::make(measure, measured_step));
      finish = ir::Block::make(
          finish, ir::IfThenElse::make(measure, changes.add_total_to(recurrence_.residual.name())));
    }

    const auto [unpack, pack] = moves(step);
    ir::Stmt body = ir::Block::make({unpack, step.trade_constants(), all_steps, pack, finish});
    body = ir::LetStmt::make("steps", cast<int>(ir::lane(patch_row(fields_.steps, 0), 0)), body);
    shared_floats_ = step.shared_floats() + BlockSum::kWords;
    _halide_user_assert(shared_floats_ * sizeof(float) <= runtime::kMostSharedBytes)
        << "The patches' edges need more than a T4's 64 KiB of shared memory\n";
    return ir::allocate(PatchStep::kRegisters, Float(32), MemoryType::Register, step.registers(),
                        body);
  }

  int row_index(int field, int row) const {
    return field * tile_.patch_pixels() + row * tile_.across.patch;
  }

  Expr patch_row(int field, int row) const {
    return ir::load(Float(32, tile_.across.patch), patch_storage_, row_index(field, row));
  }

  /// From the patch's vectors to the step's scalars, and the state back again.
  std::pair<ir::Stmt, ir::Stmt> moves(PatchStep& step) const {
    std::vector<ir::Stmt> unpack;
    std::vector<ir::Stmt> pack;
    for (int field = 0; field < fields_.steps; ++field) {
      const bool is_state = field < fields_.first_constant;
      PatchStep::Cell cell{recurrence_.constants.name(), field - fields_.first_constant};
      if (is_state) {
        cell = {recurrence_.initial.name(), field / fields_.channels, field % fields_.channels};
      }
      for (cell.row = 0; cell.row < tile_.down.patch; ++cell.row) {
        std::vector<Expr> lanes;
        for (cell.column = 0; cell.column < tile_.across.patch; ++cell.column) {
          const int slot = step.slot(cell);
          unpack.push_back(ir::store(PatchStep::kRegisters, slot,
                                     ir::lane(patch_row(field, cell.row), cell.column)));
          lanes.push_back(ir::load(Float(32), PatchStep::kRegisters, slot));
        }
        if (is_state) {
          pack.push_back(
              ir::store(patch_storage_, row_index(field, cell.row), ir::vector_of(lanes)));
        }
      }
    }
    return {ir::Block::make(unpack), ir::Block::make(pack)};
  }

  const std::string& patch_;
  const Recurrence& recurrence_;
  PatchFields fields_;
  const Tile& tile_;
  std::map<std::string, Expr> indices_;
  std::string patch_storage_;
  int shared_floats_ = 0;
};

}  // namespace

ir::Stmt run_steps_in_place(const ir::Stmt& pipeline, const std::string& patch,
                            const Recurrence& recurrence, const Tile& tile) {
  ResidentLoop loop(patch, recurrence, tile);
  ir::Stmt result = loop.mutate(pipeline);
  _halide_user_assert(loop.is_inserted()) << "Nothing consumes " << patch << "\n";
  return result;
}

}  // namespace haliflow
