#include "haliflow/flow_options.h"

namespace haliflow {

FlowSolver make_flow_solver(const Device& device, const FlowOptions& options) {
  if (const auto* tvl1 = std::get_if<TvL1Options>(&options)) {
    return TvL1(device, *tvl1);
  }
  if (const auto* farneback = std::get_if<FarnebackOptions>(&options)) {
    return Farneback(device, *farneback);
  }
  return Brox(device, std::get<BroxOptions>(options));
}

}  // namespace haliflow
