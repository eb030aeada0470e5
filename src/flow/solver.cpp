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
  return engine_->port().compute(
      flow_format(first.width(), first.height()), first.location(),
      [&](const Image& flow) { enqueue(first, second, flow, {}, initial_flow); });
}

Image FlowSolver::compute_next(const ImageView& frame,
                               const std::optional<ImageView>& initial_flow) {
  return engine_->port().compute(
      flow_format(frame.width(), frame.height()), frame.location(),
      [&](const Image& flow) { enqueue_next(frame, flow, {}, initial_flow); });
}

void FlowSolver::enqueue(const ImageView& first, const ImageView& second,
                         const MutableImageView& flow, const Stream& stream,
                         const std::optional<ImageView>& initial_flow) {
  engine_->enqueue(first, second, flow, stream, initial_flow);
}

void FlowSolver::enqueue_next(const ImageView& frame, const MutableImageView& flow,
                              const Stream& stream, const std::optional<ImageView>& initial_flow) {
  engine_->enqueue(std::nullopt, frame, flow, stream, initial_flow);
}

const Device& FlowSolver::device() const {
  return engine_->port().device();
}

std::size_t FlowSolver::workspace_bytes() const {
  return engine_->workspace_bytes();
}

}  // namespace haliflow
