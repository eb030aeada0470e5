#include "schedules/recurrence/block_sum.h"

#include "generators/vocabulary.h"

namespace haliflow {
namespace {

constexpr int kWarp = 32;

}  // namespace

int block_sum_words(int max_threads) {
  return 2 * kWarp + max_threads;
}

ir::Stmt add_block_sum(const Expr& value, const std::string& total, const std::string& shared,
                       const Expr& thread, const Expr& threads, int max_threads) {
  // One warp's int64 sums come first, then every thread's value.
  const auto word = [](const Expr& index) { return 2 * kWarp + index; };
  const Halide::Type wide = Halide::Int(64);
  const Expr column = sum_of(max_threads / kWarp, [&](int row) {
    const Expr index = thread + row * kWarp;
    const Expr stored = ir::load(value.type(), shared, word(min(index, threads - 1)));
    return cast(wide, select(index < threads, stored, 0));
  });
  const Expr block = sum_of(kWarp, [&](int lane) { return ir::load(wide, shared, lane); });
  return ir::Block::make({ir::barrier(), ir::store(shared, word(thread), value), ir::barrier(),
                          ir::IfThenElse::make(thread < kWarp, ir::store(shared, thread, column)),
                          ir::barrier(),
                          ir::IfThenElse::make(thread == 0, ir::add_atomically(total, block))});
}

}  // namespace haliflow
