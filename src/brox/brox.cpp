#include "haliflow/brox.h"

#include <algorithm>

#include "generators/brox/system.h"
#include "kernels/brox_gradients.h"
#include "kernels/brox_relax.h"
#include "kernels/brox_relax_small.h"
#include "kernels/brox_weigh.h"
#include "kernels/linearize_normalised.h"
#include "src/flow/engine.h"
#include "src/flow/median.h"
#include "src/flow/normalisation.h"
#include "src/flow/pyramid.h"
#include "src/level_kernel.h"

namespace haliflow {
namespace {

using runtime::f32;
using runtime::Planes;
using runtime::Queue;

/// An image and its two derivatives.
constexpr int kConstancies = 3;

/// As in OpenCV, any level with sides of 16 or more gets a smaller one.
Pyramid::Shape pyramid_shape(const BroxOptions& options) {
  options.validate();
  return {options.scale_step, options.levels,
          std::max(4, static_cast<int>(16 * options.scale_step))};
}

class BroxMethod final : public FlowMethod {
 public:
  explicit BroxMethod(const BroxOptions& options)
      : options_(options), pyramid_(pyramid_shape(options)) {}

  Inputs lay_out(runtime::Layout& layout, runtime::Size size) override {
    pyramid_.lay_out(layout, size);
    // Every level works in the planes of the largest.
    gradients_ = layout.take_planes(size, 2 * kConstancies);
    terms_ = layout.take_planes(size, 3 * kConstancies);
    system_ = layout.take_planes(size, kBroxPlanes);
    flow_ = PingPong(layout, size, 2);
    return {pyramid_.images(0), flow_.current()};
  }

  void prepare(Queue& queue, Slots slots) const override { pyramid_.build(queue, slots); }

  Planes solve(Queue& queue, int from, bool seeded) const override {
    PingPong flow = flow_;
    const auto refine_level = [&](int level) { refine(queue, level, from, flow); };
    pyramid_.coarse_to_fine(queue, flow, seeded, std::cref(refine_level));
    return flow.current();
  }

 private:
  void refine(Queue& queue, int level, int from, PingPong& flow) const {
    const Planes& images = pyramid_.images(level);
    const int width = images.size.width;
    const Planes gradients = gradients_.resized(images.size);
    const Planes terms = terms_.resized(images.size);
    const Planes system = system_.resized(images.size);
    queue.launch(kernels::brox_gradients, images, width,
                 options_.normalises && level == 0 ? kSmoothing : 0.0F, gradients);
    for (int warp = 0; warp < options_.warps; ++warp) {
      queue.launch(kernels::linearize_normalised, Slots{from, 1}.of(gradients),
                   Slots{1 - from, 1}.of(gradients), flow.current(), width,
                   options_.normalises ? kDamping : 0.0F, terms);
      for (int update = 0; update < options_.inner_iterations; ++update) {
        queue.launch(kernels::brox_weigh, terms, flow.current(), width, f32(options_.alpha),
                     f32(options_.gamma), system);
        relax(queue, system, flow);
      }
      filter_median(queue, flow, terms, images.slice(from), options_.median_spacing);
    }
  }

  void relax(Queue& queue, const Planes& system, PingPong& flow) const {
    const auto& kernel =
        kernel_for_level(queue, system.size, kernels::brox_relax_small, kernels::brox_relax);
    const int fused = queue.variant(kernel).traits.fused_steps;
    for (int done = 0; done < options_.sweeps; done += fused) {
      const auto [before, after] = flow.turn();
      queue.launch(kernel, system, before, system.size.width, system.size.height,
                   f32(options_.relaxation), std::min(fused, options_.sweeps - done), after);
    }
  }

  BroxOptions options_;
  Pyramid pyramid_;
  Planes gradients_;
  Planes terms_;
  Planes system_;
  PingPong flow_;
};

}  // namespace

Brox::Brox(const Device& device, const BroxOptions& options)
    : FlowSolver(std::make_unique<Engine>(device, options.full_scale,
                                          std::make_unique<BroxMethod>(options))) {}

}  // namespace haliflow
