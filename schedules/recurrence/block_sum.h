#pragma once

#include <string>
#include <utility>

#include "generators/vocabulary.h"
#include "schedules/ir.h"

namespace haliflow {

/// Sums one non-negative int32 from each thread of a block into an int64 buffer. Atomics on shared
/// memory are quick only at 32 bits, so the values' low and high halves are summed apart.
class BlockSum {
 public:
  static constexpr int kWords = 2;

  /// It uses kWords of the allocation `shared`, from `first_word`.
  BlockSum(std::string shared, int first_word, const Expr& thread)
      : shared_(std::move(shared)), low_(first_word), high_(first_word + 1), leads_(thread == 0) {}

  /// A barrier must follow before `add`.
  ir::Stmt clear() const {
    return ir::IfThenElse::make(
        leads_, ir::Block::make(ir::store(shared_, low_, 0), ir::store(shared_, high_, 0)));
  }

  ir::Stmt add(const Expr& value) const {
    return ir::Block::make(ir::add_atomically(shared_, low_, value % kHalf),
                           ir::add_atomically(shared_, high_, value / kHalf));
  }

  ir::Stmt add_total_to(const std::string& total) const {
    const auto half = [&](int word) {
      return cast<int64_t>(ir::load(Halide::Int(32), shared_, word));
    };
    return ir::Block::make(
        ir::barrier(), ir::IfThenElse::make(
                           leads_, ir::add_atomically(total, 0, half(high_) * kHalf + half(low_))));
  }

 private:
  static constexpr int kHalf = 1 << 16;

  std::string shared_;
  int low_;
  int high_;
  Expr leads_;
};

}  // namespace haliflow
