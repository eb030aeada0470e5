#include "haliflow/tvl1.h"

#include "kernels/tvl1_linearize.h"
#include "src/flow/engine.h"
#include "src/flow/pyramid.h"
#include "src/tvl1/primal_dual.h"

namespace haliflow {
namespace {

using runtime::Planes;
using runtime::Queue;

/// Sanchez, Meinhardt-Llopis and Facciolo, "TV-L1 Optical Flow Estimation" (2013).
class TvL1Method final : public FlowMethod {
 public:
  explicit TvL1Method(const TvL1Options& options)
      : options_(options), pyramid_(options.scale_step, options.levels, options.resampling) {
    options.validate();
  }

  Inputs lay_out(runtime::Layout& layout, runtime::Size size) override {
    const int unknowns = options_.gamma > 0 ? 3 : 2;
    pyramid_.lay_out(layout, size);
    // Every level works in the planes of the largest.
    planes_ = {layout.take_planes(size, 3), PingPong(layout, size, unknowns),
               PingPong(layout, size, unknowns), PingPong(layout, size, unknowns)};
    return {pyramid_.images(0), planes_.primal.current().slice(0, 2)};
  }

  Planes solve(Queue& queue, bool seeded) const override {
    TvL1State state = planes_;
    pyramid_.build(queue);
    start_coarsest_level(queue, state.primal, seeded);
    for (int level = pyramid_.levels() - 1; level > 0; --level) {
      solve_level(queue, pyramid_.images(level), state);
      const auto [coarse, fine] = state.primal.turn(pyramid_.images(level - 1).size);
      pyramid_.enlarge_flow(queue, coarse, fine);
    }
    solve_level(queue, pyramid_.images(0), state);
    return state.primal.current().slice(0, 2);
  }

 private:
  void start_coarsest_level(Queue& queue, PingPong& primal, bool seeded) const {
    for (int level = 1; level < pyramid_.levels(); ++level) {
      const auto [fine, coarse] = primal.turn(pyramid_.images(level).size);
      if (seeded) {
        pyramid_.reduce_flow(queue, fine.slice(0, 2), coarse.slice(0, 2));
      }
    }
    const int given = seeded ? 2 : 0;
    const Planes rest = primal.current().slice(given, primal.current().count - given);
    if (rest.count > 0) {
      queue.zero(rest.data, rest.bytes());
    }
  }

  void solve_level(Queue& queue, const Planes& images, TvL1State& state) const {
    for (int warp = 0; warp < options_.warps; ++warp) {
      queue.launch(kernels::tvl1_linearize, images, state.primal.current(), images.size.width,
                   state.terms.resized(images.size));
      iterate_primal_dual(queue, options_, state, warp == 0);
    }
  }

  TvL1Options options_;
  Pyramid pyramid_;
  TvL1State planes_;
};

}  // namespace

TvL1::TvL1(const Device& device, const TvL1Options& options)
    : FlowSolver(std::make_unique<Engine>(device, options.full_scale,
                                          std::make_unique<TvL1Method>(options))) {}

}  // namespace haliflow
