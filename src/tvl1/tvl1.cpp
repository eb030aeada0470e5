#include "haliflow/tvl1.h"

#include "kernels/extract_texture.h"
#include "kernels/tvl1_linearize_brightness.h"
#include "kernels/tvl1_linearize_texture.h"
#include "kernels/tvl1_weighted_median.h"
#include "kernels/tvl1_weighted_median_illumination.h"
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
    const auto ping_pong = [&] {
      return PingPong{layout.take_planes(size, unknowns), layout.take_planes(size, unknowns)};
    };
    planes_ = {layout.take_planes(size, 3), ping_pong(), ping_pong(), ping_pong()};
    if (compares_texture()) {
      texture_ = layout.take_planes(size, 2);
    }
    return {pyramid_.images(0), planes_.primal.current().slice(0, 2)};
  }

  Planes solve(Queue& queue, bool seeded) const override {
    TvL1State state = planes_;
    pyramid_.build(queue);
    start_coarsest_level(queue, state.primal, seeded);
    for (int level = pyramid_.levels() - 1; level > 0; --level) {
      solve_level(queue, level, state);
      const auto [coarse, fine] = state.primal.turn(pyramid_.images(level - 1).size);
      pyramid_.enlarge_flow(queue, coarse, fine);
    }
    solve_level(queue, 0, state);
    return state.primal.current().slice(0, 2);
  }

 private:
  bool compares_texture() const { return options_.data_term == DataTerm::texture; }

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

  /// The pair that the data term compares.
  Planes prepare_level(Queue& queue, int level) const {
    const Planes& images = pyramid_.images(level);
    if (!compares_texture()) {
      return images;
    }
    // The other levels were smoothed as they were reduced.
    const float smoothing = level == 0 ? 0.18F : 0;
    const Planes texture = texture_.resized(images.size);
    queue.launch(kernels::extract_texture, images, images.size.width, smoothing, texture);
    return texture;
  }

  void solve_level(Queue& queue, int level, TvL1State& state) const {
    const Planes compared = prepare_level(queue, level);
    const int width = compared.size.width;
    const Planes terms = state.terms.resized(compared.size);
    for (int warp = 0; warp < options_.warps; ++warp) {
      queue.launch(
          compares_texture() ? kernels::tvl1_linearize_texture : kernels::tvl1_linearize_brightness,
          compared, state.primal.current(), width, terms);
      iterate_primal_dual(queue, options_, state, warp == 0);
      if (options_.median_spacing > 0) {
        const auto [primal, filtered] = state.primal.turn();
        queue.launch(primal.count == 3 ? kernels::tvl1_weighted_median_illumination
                                       : kernels::tvl1_weighted_median,
                     primal, terms, pyramid_.images(level), width, options_.median_spacing,
                     filtered);
      }
    }
  }

  TvL1Options options_;
  Pyramid pyramid_;
  TvL1State planes_;
  Planes texture_;
};

}  // namespace

TvL1::TvL1(const Device& device, const TvL1Options& options)
    : FlowSolver(std::make_unique<Engine>(device, options.full_scale,
                                          std::make_unique<TvL1Method>(options))) {}

}  // namespace haliflow
