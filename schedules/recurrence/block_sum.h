#pragma once

#include <string>

#include "schedules/ir.h"

namespace haliflow {

/// The 32-bit words of shared memory that `add_block_sum` takes.
int block_sum_words(int max_threads);

/// Adds an int32 `value` from each of a block's `threads` to the int64 buffer `total`, with one
/// atomic. The block has at least 32 threads. `shared` is overwritten once all have arrived.
ir::Stmt add_block_sum(const Halide::Expr& value, const std::string& total,
                       const std::string& shared, const Halide::Expr& thread,
                       const Halide::Expr& threads, int max_threads);

}  // namespace haliflow
