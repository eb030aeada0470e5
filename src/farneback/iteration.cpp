#include "src/farneback/iteration.h"

#include "generators/farneback/sizes.h"
#include "kernels/box_transposed.h"
#include "kernels/farneback_form_equations.h"
#include "kernels/farneback_iterate_13.h"
#include "kernels/farneback_iterate_13_small.h"
#include "kernels/farneback_iterate_15.h"
#include "kernels/farneback_iterate_15_small.h"
#include "kernels/farneback_solve.h"
#include "kernels/window_transposed.h"
#include "src/level_kernel.h"

namespace haliflow {
namespace {

using runtime::Planes;

/// Several times the weight of a camera's noise, so that a flat region's flow does not wander.
constexpr float kInertia = 0.2F;
constexpr float kOpenCvFlatness = 0.001F;

const auto& fused_kernel(const runtime::Queue& queue, int window_size, runtime::Size size) {
  if (window_size <= 13) {
    return kernel_for_level(queue, size, kernels::farneback_iterate_13_small,
                            kernels::farneback_iterate_13);
  }
  return kernel_for_level(queue, size, kernels::farneback_iterate_15_small,
                          kernels::farneback_iterate_15);
}

Weights window_weights(const FarnebackOptions& options) {
  const int radius = options.window_size / 2;
  return options.window == Window::box ? box_weights(radius)
                                       : gaussian_weights(radius, 0.3 * radius);
}

}  // namespace

FarnebackIteration::FarnebackIteration(const Device& device, const FarnebackOptions& options)
    : options_(options), window_(device, window_weights(options)) {}

// A larger window's halo would cost more than the passes over memory.
bool FarnebackIteration::is_fused() const {
  return options_.window_size <= 15;
}

void FarnebackIteration::lay_out(runtime::Layout& layout, runtime::Size size) {
  if (!is_fused()) {
    equations_ = layout.take_planes(size, kEquationPlanes);
    transposed_ = layout.take_planes({size.height, size.width}, kEquationPlanes);
  }
}

void FarnebackIteration::enqueue(runtime::Queue& queue, const runtime::Array& first,
                                 const runtime::Array& second, PingPong& flow) const {
  const auto [before, after] = flow.turn();
  const auto [width, height] = before.size;
  const float inertia = options_.fills_flat_regions ? kInertia : 0.0F;
  const float flatness = options_.fills_flat_regions ? 0.0F : kOpenCvFlatness;
  if (is_fused()) {
    queue.launch(fused_kernel(queue, options_.window_size, before.size), first, second, before,
                 width, window_.taps(), window_.radius(), inertia, flatness, after);
    return;
  }
  const Planes equations = equations_.resized({width, height});
  const Planes transposed = transposed_.resized({height, width});
  const auto& window =
      options_.window == Window::box ? kernels::box_transposed : kernels::window_transposed;
  queue.launch(kernels::farneback_form_equations, first, second, before, width, inertia, equations);
  queue.launch(window, equations, window_.taps(), window_.radius(), transposed);
  queue.launch(window, transposed, window_.taps(), window_.radius(), equations);
  queue.launch(kernels::farneback_solve, equations, flatness, after);
}

}  // namespace haliflow
