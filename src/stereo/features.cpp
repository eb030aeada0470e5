#include "src/stereo/features.h"

#include <algorithm>
#include <cmath>

#include "generators/stereo/formats.h"
#include "kernels/stereo_census.h"
#include "kernels/stereo_quantise_f32.h"
#include "kernels/stereo_quantise_u16.h"
#include "kernels/stereo_quantise_u8.h"
#include "kernels/stereo_smooth.h"
#include "src/sample_types.h"

namespace haliflow::stereo {

void Features::lay_out(runtime::Layout& layout, runtime::Size size) {
  planes_ = layout.take_planes<std::int32_t>(size, 2);
  const int guides = options_.median_spacing > 0 ? 1 : 0;
  greys_ = layout.take_planes<std::int32_t>(size, options_.cost == MatchCost::census ? 2 : guides);
}

void Features::read(runtime::Queue& queue, Gains& gains,
                    const std::array<ImageView, 2>& images) const {
  gains.measure(images[0], 0);
  gains.measure(images[1], 1);
  gains.find();
  const auto quantise = [&](bool keeps_colour, const IntPlanes& to) {
    for (int side = 0; side < to.count; ++side) {
      const Gain gain = gains.of(side);
      queue.launch(by_type(images[side].type(), kernels::stereo_quantise_u8,
                           kernels::stereo_quantise_u16, kernels::stereo_quantise_f32),
                   as_rgb(images[side]), gain.stated, gain.found, keeps_colour, to.slice(side));
    }
  };
  const bool compares_colours = options_.cost == MatchCost::absolute_difference;
  quantise(compares_colours, planes_);
  if (compares_colours) {
    quantise(false, greys_);
  }
}

void Features::derive(runtime::Queue& queue) const {
  if (options_.cost == MatchCost::census) {
    queue.launch(kernels::stereo_smooth, planes_, planes_.size.width, greys_);
    queue.launch(kernels::stereo_census, greys_, greys_.size.width, planes_);
  }
}

int steps_per_cost(const CsbpOptions& options) {
  return options.cost == MatchCost::census ? 1 : kColourStepsPerLevel;
}

int max_distance(const CsbpOptions& options) {
  // No two colours are further apart, and the sums over the largest blocks then fit an int.
  constexpr double kFurthest = 560;
  return static_cast<int>(
      std::lround(std::min(options.max_data_term, kFurthest) * steps_per_cost(options)));
}

}  // namespace haliflow::stereo
