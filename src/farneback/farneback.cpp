#include "haliflow/farneback.h"

#include <cmath>

#include "runtime/float_mode.h"
#include "src/farneback/expansion_pyramid.h"
#include "src/farneback/iteration.h"
#include "src/flow/engine.h"
#include "src/flow/resize.h"

namespace haliflow {
namespace {

using runtime::Planes;
using runtime::Queue;

class FarnebackMethod final : public FlowMethod {
 public:
  FarnebackMethod(const Device& device, const FarnebackOptions& options)
      : options_(options), pyramid_(device, options), iteration_(device, options) {}

  Inputs lay_out(runtime::Layout& layout, runtime::Size size) override {
    pyramid_.lay_out(layout, size);
    // Every level works in the planes of the largest.
    const Planes seed = layout.take_planes(size, 2);
    layout.overlay([&](runtime::Layout& scratch) { pyramid_.lay_out_scratch(scratch, size); },
                   [&](runtime::Layout& scratch) {
                     iteration_.lay_out(scratch, size);
                     flow_ = PingPong(seed, scratch.take_planes(size, 2));
                   });
    return {pyramid_.images(), flow_.current()};
  }

  void prepare(Queue& queue, Slots slots) const override { pyramid_.build(queue, slots); }

  Planes solve(Queue& queue, int from, bool seeded) const override {
    PingPong flow = flow_;
    const int coarsest = pyramid_.levels() - 1;
    for (int level = coarsest; level >= 0; --level) {
      const auto [known, start] = flow.turn(pyramid_.size(level));
      if (level == coarsest && !seeded) {
        queue.zero(start.data, start.bytes());
      } else {
        // As in OpenCV, vectors grow by the nominal step, whatever the rounded sizes.
        const double gain = std::pow(options_.scale_step, level == coarsest ? coarsest : -1);
        resize(queue, known, start, Resampling::centred, size_ratio(known, start), {gain, gain});
      }
      for (int i = 0; i < options_.iterations; ++i) {
        iteration_.enqueue(queue, pyramid_.expansion(queue, level, from),
                           pyramid_.expansion(queue, level, 1 - from), flow);
      }
    }
    return flow.current();
  }

 private:
  FarnebackOptions options_;
  ExpansionPyramid pyramid_;
  FarnebackIteration iteration_;
  PingPong flow_;
};

std::unique_ptr<FlowMethod> make_method(const Device& device, const FarnebackOptions& options) {
  options.validate();
  // The filters' weights are computed here.
  const runtime::KernelFloatMode float_mode;
  return std::make_unique<FarnebackMethod>(device, options);
}

}  // namespace

Farneback::Farneback(const Device& device, const FarnebackOptions& options)
    : FlowSolver(
          std::make_unique<Engine>(device, options.full_scale, make_method(device, options))) {}

}  // namespace haliflow
