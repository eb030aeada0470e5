#include "haliflow/image.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <utility>

#include "haliflow/error.h"
#include "runtime/backend.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow {
namespace {

constexpr std::array<std::string_view, 7> kTypeNames = {"u8",  "u16", "f32", "s8",
                                                        "s16", "s32", "f64"};
constexpr std::array<std::string_view, 6> kChannelNames = {"grey", "rgb",  "bgr",
                                                           "rgba", "bgra", "uv"};

std::string size_text(std::int64_t width, std::int64_t height) {
  return std::to_string(width) + "x" + std::to_string(height);
}

std::shared_ptr<void> allocate(const ImageFormat& format, Location location) {
  check_size(format.width, format.height);
  return device_at(location).backend().allocate(Strides::interleaved(format).row * format.height);
}

}  // namespace

std::string_view to_string(SampleType type) {
  return kTypeNames.at(static_cast<int>(type));
}
std::string_view to_string(Channels channels) {
  return kChannelNames.at(static_cast<int>(channels));
}

std::string to_string(const ImageFormat& format) {
  return size_text(format.width, format.height) + " " + std::string(to_string(format.type)) + " " +
         std::string(to_string(format.channels));
}

void check_size(std::int64_t width, std::int64_t height, std::string_view name) {
  const auto fits = [](std::int64_t side) { return side >= 1 && side <= kMaxSide; };
  if (!fits(width) || !fits(height) || width * height > kMaxPixels) {
    refuse(name, size_text(width, height),
           "must have sides from 1 to 32768 and at most 128 megapixels");
  }
}

void check_view(const ImageView& view, std::string_view name) {
  check_size(view.width(), view.height());
  require(view.data() != nullptr, name, "null", "must point to pixels");
  const std::ptrdiff_t sample = byte_count(view.type());
  const auto [row, pixel, channel] = view.strides();
  const auto offsets = static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(view.data()));
  require(((offsets | row | pixel | channel) & (sample - 1)) == 0, name, to_string(view.type()),
          "its address and strides are not all multiples of a sample's size");

  const auto length = [](std::ptrdiff_t stride, int extent) {
    constexpr std::ptrdiff_t kTooFar = std::ptrdiff_t{1} << 40;
    return std::abs(std::clamp(stride, -kTooFar, kTooFar)) * extent;
  };
  const std::ptrdiff_t span = length(row, view.height()) + length(pixel, view.width()) +
                              length(channel, channel_count(view.channels()));
  require(span <= sample * std::numeric_limits<int>::max(), name, "strided too widely",
          "must span fewer than 2^31 samples");
}

void check_writable(const ImageView& view, std::string_view name) {
  using Axis = std::pair<std::ptrdiff_t, int>;
  std::array axes = {Axis(std::abs(view.strides().channel), channel_count(view.channels())),
                     Axis(std::abs(view.strides().pixel), view.width()),
                     Axis(std::abs(view.strides().row), view.height())};
  if (!std::ranges::is_sorted(axes)) {
    std::ranges::sort(axes);
  }
  std::ptrdiff_t span = byte_count(view.type());
  for (const auto& [stride, extent] : axes) {
    require(extent == 1 || stride >= span, name, "strided so that it overlaps itself",
            "must have memory for each sample");
    span += stride * (extent - 1);
  }
}

void check_solver_type(const ImageView& view, std::string_view name) {
  using enum SampleType;
  require(view.type() == u8 || view.type() == u16 || view.type() == f32, name,
          to_string(view.type()), "must be u8, u16 or f32");
}

void check_picture(const ImageView& view, std::string_view name) {
  check_view(view, name);
  check_solver_type(view, name);
  if (view.channels() == Channels::uv) {
    refuse(name, to_string(view.format()), "must be grey or colour");
  }
}

void check_same_size(const ImageView& view, std::string_view name, const ImageView& like,
                     std::string_view like_name) {
  if (view.width() != like.width() || view.height() != like.height()) {
    refuse(name, to_string(view.format()),
           "must have the size of " + std::string(like_name) + ", which is " +
               to_string(like.format()));
  }
}

ImageView rgb_view(const ImageView& picture) {
  const bool is_reversed =
      picture.channels() == Channels::bgr || picture.channels() == Channels::bgra;
  Strides strides = picture.strides();
  strides.channel *= picture.channels() == Channels::grey ? 0 : is_reversed ? -1 : 1;
  return {picture.address(0, 0, is_reversed ? 2 : 0),
          {picture.width(), picture.height(), picture.type(), Channels::rgb},
          strides,
          picture.location()};
}

MutableImageView as_view(const runtime::Planes& planes, Channels channels, Location location) {
  constexpr auto kBytes = static_cast<std::ptrdiff_t>(sizeof(float));
  return {planes.data,
          {planes.size.width, planes.size.height, SampleType::f32, channels},
          {kBytes * planes.pitch(), kBytes, kBytes * planes.plane_stride()},
          location};
}

void detail::check_crop(const ImageFormat& format, int x, int y, int width, int height) {
  if (x < 0 || y < 0 || width < 1 || height < 1 || width > format.width - x ||
      height > format.height - y) {
    refuse("the crop",
           size_text(width, height) + " at " + std::to_string(x) + "," + std::to_string(y),
           "must lie inside " + size_text(format.width, format.height));
  }
}

Strides Strides::interleaved(const ImageFormat& format, std::ptrdiff_t pitch) {
  const std::ptrdiff_t sample = byte_count(format.type);
  const std::ptrdiff_t pixel = sample * channel_count(format.channels);
  return {pitch != 0 ? pitch : pixel * format.width, pixel, sample};
}

Strides Strides::planar(const ImageFormat& format, std::ptrdiff_t pitch) {
  const std::ptrdiff_t sample = byte_count(format.type);
  const std::ptrdiff_t row = pitch != 0 ? pitch : sample * format.width;
  return {row, sample, row * format.height};
}

Device device_at(Location location) {
  return location.is_host() ? Device::cpu(1) : Device::cuda(location.cuda_index());
}

Image::Image(const ImageFormat& format, Location location)
    : Image(allocate(format, location), format, location) {}

Image::Image(const ImageView& source, Location location) : Image(source.format(), location) {
  copy(source, *this);
}

Image::Image(std::shared_ptr<void> memory, const ImageFormat& format, Location location)
    : MutableImageView(memory.get(), format, location), memory_(std::move(memory)) {}

}  // namespace haliflow
