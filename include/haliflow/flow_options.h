#pragma once

#include <variant>

#include "haliflow/brox.h"
#include "haliflow/farneback.h"
#include "haliflow/tvl1.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// A flow method, with its options.
using FlowOptions = std::variant<TvL1Options, FarnebackOptions, BroxOptions>;

FlowSolver make_flow_solver(const Device& device, const FlowOptions& options);

}  // namespace haliflow
#pragma GCC visibility pop
