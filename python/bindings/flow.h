#pragma once

#include "haliflow/flow_options.h"
#include "python/bindings/solver.h"

namespace haliflow::python {

struct Flow : Solver<FlowSolver> {
  Flow(const DeviceChoice& choice, const FlowOptions& chosen)
      : Solver(choice, [chosen](const Device& on) { return make_flow_solver(on, chosen); }),
        options(chosen) {}

  FlowOptions options;
};

/// Python has a class for each method.
template <typename Options>
struct Method : Flow {
  using Flow::Flow;
};

/// For `follow`, whose `layout` may be the clip's or a frame's. Without one, an array must have a
/// shape that `compute_sequence` takes.
std::optional<std::string> frame_layout(nb::handle clip, const Layout& layout);

}  // namespace haliflow::python
