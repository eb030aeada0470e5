#include <utility>

#include "haliflow/flow.h"
#include "src/flow/engine.h"

namespace haliflow {

FlowSolver::FlowSolver(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
FlowSolver::FlowSolver(FlowSolver&&) noexcept = default;
FlowSolver& FlowSolver::operator=(FlowSolver&&) noexcept = default;
FlowSolver::~FlowSolver() = default;

Image FlowSolver::compute(const ImageView& first, const ImageView& second,
                          const std::optional<ImageView>& initial_flow) {
  Image flow(flow_format(first.width(), first.height()), first.location());
  const Stream stream;
  enqueue(first, second, flow, stream, initial_flow);
  stream.synchronize(device());
  return flow;
}

void FlowSolver::enqueue(const ImageView& first, const ImageView& second,
                         const MutableImageView& flow, const Stream& stream,
                         const std::optional<ImageView>& initial_flow) {
  engine_->enqueue(first, second, flow, stream, initial_flow);
}

const Device& FlowSolver::device() const {
  return engine_->device();
}

std::size_t FlowSolver::workspace_bytes() const {
  return engine_->workspace_bytes();
}

}  // namespace haliflow
