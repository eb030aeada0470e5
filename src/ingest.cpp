#include "src/ingest.h"

#include "generators/ingest/magnitude_bins.h"
#include "kernels/count_magnitudes_f32.h"
#include "kernels/count_magnitudes_u16.h"
#include "kernels/find_gain.h"
#include "kernels/ingest_f32.h"
#include "kernels/ingest_u16.h"
#include "kernels/ingest_u8.h"
#include "src/rules.h"

namespace haliflow {
namespace {

using runtime::Array;

template <typename T>
const T& by_type(SampleType type, const T& u8, const T& u16, const T& f32) {
  return type == SampleType::u8 ? u8 : type == SampleType::u16 ? u16 : f32;
}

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

}  // namespace

Array as_array(const ImageView& view) {
  const auto axis = [&](int extent, std::ptrdiff_t bytes) {
    return Array::Axis{extent, static_cast<int>(bytes / byte_count(view.type()))};
  };
  return {view.data(),
          by_type(view.type(), halide_type_of<std::uint8_t>(), halide_type_of<std::uint16_t>(),
                  halide_type_of<float>()),
          3,
          {axis(view.width(), view.strides().pixel), axis(view.height(), view.strides().row),
           axis(channel_count(view.channels()), view.strides().channel)}};
}

void check_full_scale(double full_scale) {
  require(full_scale == 0 || (full_scale >= 1e-30 && full_scale <= 1e30), "full_scale", full_scale,
          "must be 0 (automatic) or from 1e-30 to 1e30");
}

void GreyIngest::lay_out(runtime::Layout& layout) {
  magnitude_counts_ = layout.take<std::int32_t>(kMagnitudeBins);
  found_gain_ = layout.take<float>(1);
}

void GreyIngest::enqueue(runtime::Queue& queue, const ImageView& first, const ImageView& second,
                         const runtime::Planes& pair) const {
  if (first.type() == second.type()) {
    find_gain(queue, {first, second});
    convert(queue, first, pair.slice(0));
  } else {
    // Samples of different types have no scale in common.
    find_gain(queue, {first});
    convert(queue, first, pair.slice(0));
    find_gain(queue, {second});
  }
  convert(queue, second, pair.slice(1));
}

void GreyIngest::find_gain(runtime::Queue& queue, std::initializer_list<ImageView> images) const {
  const SampleType type = images.begin()->type();
  if (type == SampleType::u8 || full_scale_ > 0) {
    return;
  }
  const Array counts = Array::vector(magnitude_counts_, kMagnitudeBins);
  queue.zero(magnitude_counts_, kMagnitudeBins * sizeof(std::int32_t));
  for (const ImageView& image : images) {
    queue.launch(
        type == SampleType::u16 ? kernels::count_magnitudes_u16 : kernels::count_magnitudes_f32,
        as_rgb(image), counts);
  }
  queue.launch(kernels::find_gain, counts, Array::scalar(found_gain_));
}

void GreyIngest::convert(runtime::Queue& queue, const ImageView& image,
                         const runtime::Planes& grey) const {
  const auto stated_gain = static_cast<float>(full_scale_ > 0 ? 255 / full_scale_ : 0);
  queue.launch(by_type(image.type(), kernels::ingest_u8, kernels::ingest_u16, kernels::ingest_f32),
               as_rgb(image), stated_gain, Array::scalar(found_gain_), grey);
}

}  // namespace haliflow
