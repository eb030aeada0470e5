#include "src/ingest.h"

#include <limits>

#include "generators/ingest/magnitude_bins.h"
#include "kernels/count_magnitudes_f32.h"
#include "kernels/count_magnitudes_u16.h"
#include "kernels/find_gain.h"
#include "kernels/ingest_f32.h"
#include "kernels/ingest_u16.h"
#include "kernels/ingest_u8.h"

namespace haliflow {
namespace {

using runtime::Array;
using runtime::Planes;

/// Hot pixels stop here, so that they cannot outweigh a scene on the pyramid's small levels.
constexpr float kBrightest = 4 * 255.0F;

/// Red, green and blue in that order, whatever the image's channels.
Array as_rgb(const ImageView& image) {
  Array array = as_array(image);
  Array::Axis& channels = array.axes[2];
  channels.extent = 3;
  if (image.channels() == Channels::grey) {
    channels.stride = 0;
  } else if (image.channels() == Channels::bgr || image.channels() == Channels::bgra) {
    array.data = image.address(0, 0, 2);
    channels.stride = -channels.stride;
  }
  return array;
}

const auto& ingest_kernel(SampleType type) {
  return by_type(type, kernels::ingest_u8, kernels::ingest_u16, kernels::ingest_f32);
}

}  // namespace

void GreyIngest::enqueue(const std::array<std::optional<ImageView>, 2>& images,
                         const Planes& pair) {
  for (int slot = 0; slot < 2; ++slot) {
    if (!images[slot]) {
      continue;
    }
    types_[slot] = images[slot]->type();
    if (finds_scale_of(types_[slot])) {
      keep_unscaled(*images[slot], slot, pair.size);
    } else {
      // With a stated gain, any float will do for the found one.
      const auto gain = static_cast<float>(full_scale_ > 0 ? 255 / full_scale_ : 1);
      queue_.launch(ingest_kernel(types_[slot]), as_rgb(*images[slot]), gain,
                    Array::scalar(pair.slice(1 - slot).data), kBrightest, pair.slice(slot));
    }
  }
  scale(pair);
}

void GreyIngest::keep_unscaled(const ImageView& image, int slot, runtime::Size size) {
  std::int32_t* counts = nullptr;
  const auto lay_out = [&](runtime::Layout& layout) {
    counts = layout.take<std::int32_t>(2 * kMagnitudeBins);
    found_gain_ = Array::scalar(layout.take<float>(1));
    unscaled_ = layout.take_planes(size, 2);
  };
  workspace_.arrange(std::cref(lay_out));
  counts += slot * kMagnitudeBins;
  magnitude_counts_[slot] = Array::vector(counts, kMagnitudeBins);

  queue_.zero(counts, kMagnitudeBins * sizeof(std::int32_t));
  queue_.launch(image.type() == SampleType::u16 ? kernels::count_magnitudes_u16
                                                : kernels::count_magnitudes_f32,
                as_rgb(image), magnitude_counts_[slot]);
  // Differences of the channels must stay finite.
  queue_.launch(ingest_kernel(image.type()), as_rgb(image), 1.0F, found_gain_,
                std::numeric_limits<float>::max() / 2, unscaled_.slice(slot));
}

void GreyIngest::scale(const Planes& pair) {
  // Samples of different types have no scale in common.
  const bool shares_scale = types_[0] == types_[1];
  for (int slot = 0; slot < 2; ++slot) {
    if (!finds_scale_of(types_[slot])) {
      continue;
    }
    if (slot == 0 || !shares_scale) {
      queue_.launch(kernels::find_gain, magnitude_counts_[slot],
                    magnitude_counts_[shares_scale ? 1 : slot], found_gain_);
    }
    const ImageFormat format{pair.size.width, pair.size.height, SampleType::f32};
    const ImageView unscaled(unscaled_.slice(slot).data, format,
                             Strides::interleaved(format, unscaled_.pitch() * sizeof(float)));
    queue_.launch(kernels::ingest_f32, as_rgb(unscaled), 0.0F, found_gain_, kBrightest,
                  pair.slice(slot));
  }
}

}  // namespace haliflow
