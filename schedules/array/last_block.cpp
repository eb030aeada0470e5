#include "schedules/array/last_block.h"

#include <algorithm>
#include <utility>

#include "schedules/array/marked_loops.h"
#include "schedules/ir.h"

namespace haliflow::array {
namespace {

using Halide::Expr;
using Halide::Float;
using Halide::UInt;
using ir::Stmt;

const std::string kAddress = "last_block.address";

/// Writes the bits of one double of the buffer past every cache, and gives those that were there.
Expr exchange(const Expr& index, const Expr& bits) {
  const Expr address = ir::Variable::make(UInt(64), kAddress) + cast(UInt(64), index) * 8;
  return ir::Call::make(UInt(64), "llvm.nvvm.atomic.exch.gen.i.sys.i64.p0",
                        {reinterpret(Halide::Handle(), address), bits}, ir::Call::Extern);
}

class Publish : public ir::IRMutator {
 public:
  Publish(std::string buffer, Expr is_awaited)
      : buffer_(std::move(buffer)), is_awaited_(std::move(is_awaited)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const ir::Store* store) override {
    if (store->name != buffer_) {
      return IRMutator::visit(store);
    }
    const Expr bits = reinterpret(UInt(64), store->value);
    const Expr never_zero = select(bits == 0, Expr(uint64_t{1} << 63), bits);
    return ir::IfThenElse::make(is_awaited_, ir::Evaluate::make(exchange(store->index, never_zero)),
                                store);
  }

  std::string buffer_;
  Expr is_awaited_;
};

/// Replaces the loads of a buffer with those of registers, which `awaited` fills.
class Receive : public ir::IRGraphMutator {
 public:
  explicit Receive(std::string buffer) : buffer_(std::move(buffer)) {}

  Stmt awaited(const Stmt& body) {
    const Stmt use = mutate(ir::substitute_in_all_lets(body));
    std::vector<Stmt> first_tries;
    std::vector<Stmt> takes;
    Expr is_missing = ir::const_false();
    for (int i = 0; i < std::ssize(indices_); ++i) {
      const Expr is_empty = ir::load(UInt(64), received_, i) == 0;
      const Stmt take = ir::store(received_, i, exchange(indices_[i], Expr(uint64_t{0})));
      first_tries.push_back(take);
      takes.push_back(ir::IfThenElse::make(is_empty, take));
      is_missing = is_missing || is_empty;
    }
    // A loop of Halide's cannot be left, so ever longer ones start while something is missing. The
    // first three nearly always do, and the rest would last for minutes.
    const auto rounds = [&](int first, int count) {
      const std::string round = ir::unique_name("round");
      const Expr tries = 1 << (2 * (first + ir::int_variable(round)));
      return ir::serial_loop(
          round, select(is_missing, count, 0),
          ir::serial_loop(round + ".try", select(is_missing, tries, 0), ir::Block::make(takes)));
    };
    return ir::allocate(
        received_, UInt(64), Halide::MemoryType::Register, static_cast<int>(indices_.size()),
        ir::Block::make({ir::Block::make(first_tries), rounds(0, 3), rounds(3, 13), use}));
  }

 private:
  using IRGraphMutator::visit;

  Expr visit(const ir::Load* load) override {
    if (load->name != buffer_) {
      return IRGraphMutator::visit(load);
    }
    auto known = std::ranges::find_if(
        indices_, [&](const Expr& index) { return ir::can_prove(index == load->index); });
    if (known == indices_.end()) {
      known = indices_.insert(known, load->index);
    }
    return reinterpret(Float(64),
                       ir::load(UInt(64), received_, static_cast<int>(known - indices_.begin())));
  }

  std::string buffer_;
  std::string received_ = ir::unique_name("received");
  std::vector<Expr> indices_;
};

/// Takes the first launch from its place, with the lets that only it sees.
class JoinLaunches : public ir::IRMutator {
 public:
  explicit JoinLaunches(std::string buffer) : buffer_(std::move(buffer)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const ir::LetStmt* let) override {
    lets_.push_back(let);
    Stmt result = IRMutator::visit(let);
    lets_.pop_back();
    return result;
  }

  Stmt visit(const ir::For* loop) override {
    if (loop->for_type != ir::ForType::GPUBlock) {
      return IRMutator::visit(loop);
    }
    if (first_ == nullptr) {
      first_ = loop;
      first_lets_ = lets_;
      return ir::Evaluate::make(0);
    }
    Stmt launch = joined(*loop);
    for (; !first_lets_.empty() && !std::ranges::contains(lets_, first_lets_.back());
         first_lets_.pop_back()) {
      launch = ir::LetStmt::make(first_lets_.back()->name, first_lets_.back()->value, launch);
    }
    const Expr descriptor =
        ir::Variable::make(Halide::type_of<halide_buffer_t*>(), buffer_ + ".buffer");
    return ir::LetStmt::make(
        kAddress,
        ir::Call::make(UInt(64), ir::Call::buffer_get_device, {descriptor}, ir::Call::Extern),
        launch);
  }

  /// Only one block ever waits, so the others always find room to run.
  Stmt joined(const ir::For& second) const {
    const Stmt finish = rewrite_marked(second.body, kReceivingLoop, [&](const Stmt& body) {
      return within_guards(body,
                           [&](const Stmt& inner) { return Receive(buffer_).awaited(inner); });
    });
    const std::string turn = "last_block.turn";
    const Stmt each_block = ir::serial_loop(
        turn, select(ir::int_variable(first_->name) == first_->extent - 1, second.extent, 0),
        ir::Block::make(ir::barrier(),
                        ir::substitute(second.name, ir::int_variable(turn), finish)));
    return ir::rebuilt(
        *first_, first_->extent,
        ir::Block::make(Publish(buffer_, second.extent > 0).mutate(first_->body), each_block));
  }

  std::string buffer_;
  std::vector<const ir::LetStmt*> lets_;
  const ir::For* first_ = nullptr;
  std::vector<const ir::LetStmt*> first_lets_;
};

}  // namespace

void finish_in_last_block(Schedule& schedule, const std::string& buffer) {
  schedule.add_pass([=](const Stmt& pipeline) { return JoinLaunches(buffer).mutate(pipeline); });
}

}  // namespace haliflow::array
