#include "src/farneback/expansion_pyramid.h"

#include <algorithm>
#include <cmath>

#include "generators/farneback/sizes.h"
#include "kernels/blur_and_sample_across.h"
#include "kernels/blur_and_sample_down.h"
#include "kernels/farneback_expand_5.h"
#include "kernels/farneback_expand_7.h"
#include "src/flow/resize.h"

namespace haliflow {
namespace {

using runtime::f32;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

/// The ratio of each level's sides to the image's, for as many levels as `side` allows.
template <typename Visit>
void for_each_scale(const FarnebackOptions& options, double side, const Visit& visit) {
  double scale = 1;
  for (int level = 0;
       level <= options.reduced_levels && (level == 0 || side * scale >= options.shortest_side);
       ++level) {
    visit(scale);
    scale *= options.scale_step;
  }
}

/// OpenCV's, which blurs even the full size.
Weights level_blur(double scale) {
  if (scale == 1) {
    return {0.25, 0.5, 0.25};
  }
  const double sigma = (1 / scale - 1) / 2;
  return gaussian_weights(std::max(1, static_cast<int>(std::nearbyint(5 * sigma)) / 2), sigma);
}

}  // namespace

ExpansionPyramid::ExpansionPyramid(const Device& device, const FarnebackOptions& options)
    : options_(options),
      gaussian_(gaussian_weights(options.poly_radius, options.poly_sigma > 0
                                                          ? options.poly_sigma
                                                          : 0.3 * options.poly_radius)),
      gaussian_filter_(device, gaussian_) {
  if (options.fast_pyramids) {
    blurs_.emplace_back(device, Weights{1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0});
  } else {
    for_each_scale(options, std::sqrt(kMaxPixels),
                   [&](double scale) { blurs_.emplace_back(device, level_blur(scale)); });
  }
}

void ExpansionPyramid::lay_out_scratch(runtime::Layout& layout, Size size) {
  images_ = layout.take_planes(size, 2);
  half_blurred_ = layout.take_planes(size, 2);
  blurred_ = layout.take_planes(size, 2);
}

void ExpansionPyramid::lay_out(runtime::Layout& layout, Size size) {
  expansions_.clear();
  for_each_scale(options_, std::min(size.width, size.height), [&](double scale) {
    const auto scaled = [&](int side) {
      return static_cast<int>(options_.fast_pyramids ? std::ceil(side * scale)
                                                     : std::nearbyint(side * scale));
    };
    expansions_.push_back(
        layout.take_planes({scaled(size.width), scaled(size.height)}, 2 * kCoefficients));
  });
}

Planes ExpansionPyramid::make_level(Queue& queue, int level, const Planes& source,
                                    Slots slots) const {
  const bool is_fast = options_.fast_pyramids;
  if (is_fast && level == 0) {
    return source;
  }
  const Size target = size(level);
  const Planes halfway = slots.of(half_blurred_.resized({source.size.width, target.height}));
  const Planes result = slots.of(blurred_.resized(target));
  const Filter& blur = blurs_.at(is_fast ? 0 : level);
  // Fast pyramids keep the even pixels.
  const PerAxis ratio = is_fast ? PerAxis{2, 2} : size_ratio(source, result);
  const auto offset = [&](double along) { return f32(is_fast ? 0 : (along - 1) / 2); };
  queue.launch(kernels::blur_and_sample_down, source, source.size.height, blur.taps(),
               blur.radius(), f32(ratio.y), offset(ratio.y), halfway);
  queue.launch(kernels::blur_and_sample_across, halfway, source.size.width, blur.taps(),
               blur.radius(), f32(ratio.x), offset(ratio.x), result);
  return result;
}

void ExpansionPyramid::build(Queue& queue, Slots slots) const {
  Planes image = slots.of(images_);
  for (int level = 0; level < levels(); ++level) {
    image = make_level(queue, level, options_.fast_pyramids ? image : slots.of(images_), slots);
    for (int i = 0; i < slots.count; ++i) {
      queue.launch(
          options_.poly_radius == 5 ? kernels::farneback_expand_5 : kernels::farneback_expand_7,
          image.slice(i), image.size.width, gaussian_filter_.taps(), f32(moment(gaussian_, 2)),
          f32(moment(gaussian_, 4)), expansion(queue, level, slots.first + i));
    }
  }
}

runtime::Array ExpansionPyramid::expansion(const Queue& queue, int level, int slot) const {
  const Planes planes = Slots{slot, 1}.of(expansions_[level]);
  return queue.variant(kernels::farneback_expand_5).traits.interleaved != 0 ? planes.interleaved()
                                                                            : planes;
}

}  // namespace haliflow
