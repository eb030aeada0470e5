#pragma once

#include "schedules/schedule.h"

namespace haliflow {

/// Has all of `func`'s loads in flight before it uses the first. To save registers ptxas otherwise
/// issues them in batches, and waits for memory after each. Every thread of the block must compute
/// `func`, without loops or branches. `never` is a condition on scalar inputs that never holds.
void issue_loads_first(const Halide::Func& func, const Halide::Expr& never, Schedule& schedule);

}  // namespace haliflow
