#include "haliflow/tvl1.h"

#include "kernels/extract_texture.h"
#include "kernels/linearize_brightness.h"
#include "kernels/linearize_normalised.h"
#include "src/flow/engine.h"
#include "src/flow/median.h"
#include "src/flow/normalisation.h"
#include "src/flow/pyramid.h"
#include "src/tvl1/primal_dual.h"

namespace haliflow {
namespace {

using runtime::Planes;
using runtime::Queue;

/// Sanchez, Meinhardt-Llopis and Facciolo, "TV-L1 Optical Flow Estimation" (2013).
class TvL1Method final : public FlowMethod {
 public:
  // OpenCV stops at 16 pixels, which is too soon for the motion near a moving camera.
  explicit TvL1Method(const TvL1Options& options)
      : options_(options),
        pyramid_({options.scale_step, options.levels,
                  options.resampling == Resampling::corner ? 16 : 8, options.resampling}) {
    options.validate();
  }

  Inputs lay_out(runtime::Layout& layout, runtime::Size size) override {
    const int unknowns = options_.gamma > 0 ? 3 : 2;
    pyramid_.lay_out(layout, size);
    // Every level works in the planes of the largest.
    planes_ = {layout.take_planes(size, 3), PingPong(layout, size, unknowns),
               PingPong(layout, size, unknowns), PingPong(layout, size, unknowns)};
    if (compares_texture()) {
      texture_ = layout.take_planes(size, 2);
    }
    return {pyramid_.images(0), planes_.primal.current().slice(0, 2)};
  }

  void prepare(Queue& queue, Slots slots) const override { pyramid_.build(queue, slots); }

  Planes solve(Queue& queue, int from, bool seeded) const override {
    TvL1State state = planes_;
    const auto refine_level = [&](int level) { refine(queue, level, from, state); };
    pyramid_.coarse_to_fine(queue, state.primal, seeded, std::cref(refine_level));
    return state.primal.current().slice(0, 2);
  }

 private:
  bool compares_texture() const { return options_.data_term == DataTerm::texture; }

  void refine(Queue& queue, int level, int from, TvL1State& state) const {
    const Planes& images = pyramid_.images(level);
    const int width = images.size.width;
    const Planes terms = state.terms.resized(images.size);
    const Planes texture = texture_.resized(images.size);
    if (compares_texture()) {
      queue.launch(kernels::extract_texture, images, width, level == 0 ? kSmoothing : 0.0F,
                   texture);
    }
    for (int warp = 0; warp < options_.warps; ++warp) {
      const Planes flow = state.primal.current();
      if (compares_texture()) {
        queue.launch(kernels::linearize_normalised, texture.slice(from), texture.slice(1 - from),
                     flow, width, kDamping, terms);
      } else {
        queue.launch(kernels::linearize_brightness, images.slice(from), images.slice(1 - from),
                     flow, width, terms);
      }
      iterate_primal_dual(queue, options_, state, warp == 0);
      filter_median(queue, state.primal, terms, images.slice(from), options_.median_spacing);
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
