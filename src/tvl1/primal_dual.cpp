#include "src/tvl1/primal_dual.h"

#include <algorithm>
#include <cstdint>

#include "kernels/tvl1_iterate.h"
#include "kernels/tvl1_iterate_illumination.h"
#include "kernels/tvl1_iterate_small.h"
#include "src/level_kernel.h"

namespace haliflow {
namespace {

using runtime::Array;
using runtime::f32;

constexpr int kStepsPerLook = 8;
/// A pixel that moves by epsilon adds this much to the residual.
constexpr std::int64_t kUnitsAtEpsilon = 256;
/// No residual is this small.
constexpr std::int64_t kNeverStop = -1;
/// Beyond this many steps even a fixed count is a loop, which keeps the graph small.
constexpr int kMostUnrolledSteps = 512;

constexpr bool ends_on_looks(const auto& kernel) {
  const auto fits = [](int fused) { return fused == kStepsPerLook || 2 * fused == kStepsPerLook; };
  return fits(kernel.cpu.traits.fused_steps) && fits(kernel.cuda.traits.fused_steps);
}
static_assert(ends_on_looks(kernels::tvl1_iterate) && ends_on_looks(kernels::tvl1_iterate_small) &&
                  ends_on_looks(kernels::tvl1_iterate_illumination),
              "TV-L1's fused_steps must be 4 or 8");

/// One launch of the kernel: see generators/tvl1/iterate.cpp.
struct Pass {
  int steps_left = 0;
  bool resets_duals = false;
  /// Which of the loop's residuals it adds to. It tests the other.
  int residual = 0;
  bool measures = false;
  std::int64_t stop_residual = kNeverStop;
};

}  // namespace

void iterate_primal_dual(runtime::Queue& queue, const TvL1Options& options, TvL1State& state,
                         bool resets_duals) {
  const runtime::Size size = state.primal.current().size;
  const auto& kernel =
      options.gamma > 0
          ? kernels::tvl1_iterate_illumination
          : kernel_for_level(queue, size, kernels::tvl1_iterate_small, kernels::tvl1_iterate);
  const int fused = queue.variant(kernel).traits.fused_steps;
  const runtime::LoopState* loop = queue.loop_state();
  const float residual_scale =
      f32(std::min(kUnitsAtEpsilon / (options.epsilon * options.epsilon), 1e30));

  const auto launch = [&](const Pass& pass) {
    const auto [primal, next_primal] = state.primal.turn();
    const auto [dual_x, next_dual_x] = state.dual_x.turn(size);
    const auto [dual_y, next_dual_y] = state.dual_y.turn(size);
    queue.launch(kernel, state.terms.resized(size), primal, dual_x.resized(size),
                 dual_y.resized(size), size.width, size.height, f32(options.lambda * options.theta),
                 f32(options.theta), f32(options.tau / options.theta), f32(options.gamma),
                 Array::scalar(&loop->steps_done), pass.steps_left, fused,
                 Array::scalar(&loop->residuals[1 - pass.residual]), pass.stop_residual,
                 pass.resets_duals, pass.measures ? residual_scale : 0.0F, next_primal, next_dual_x,
                 next_dual_y, Array::scalar(&loop->residuals[pass.residual]));
  };

  const bool stops_early = options.epsilon > 0 && options.iterations > kStepsPerLook;
  if (!stops_early && options.iterations <= kMostUnrolledSteps) {
    for (int done = 0; done < options.iterations; done += fused) {
      launch({.steps_left = options.iterations - done, .resets_duals = resets_duals && done == 0});
    }
    return;
  }

  // A trip is two launches, so that it ends in the planes where it began.
  const std::int64_t stop = stops_early ? kUnitsAtEpsilon * size.width * size.height : kNeverStop;
  const bool looks_midway = stops_early && fused == kStepsPerLook;
  const auto trip = [&] {
    launch(
        {.steps_left = options.iterations, .resets_duals = resets_duals, .measures = looks_midway});
    launch({.steps_left = options.iterations - fused,
            .residual = 1,
            .measures = stops_early,
            .stop_residual = looks_midway ? stop : kNeverStop});
  };
  queue.repeat({stop, 2 * fused, options.iterations}, std::cref(trip));
}

}  // namespace haliflow
