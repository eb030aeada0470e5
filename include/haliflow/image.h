#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>

#include "haliflow/device.h"

#pragma GCC visibility push(default)
namespace haliflow {

inline constexpr int kMaxSide = 32768;
inline constexpr std::int64_t kMaxPixels = std::int64_t{128} << 20;

/// Throws InvalidArgument unless both sides are in 1..kMaxSide and the area is at most kMaxPixels.
void check_size(std::int64_t width, std::int64_t height,
                std::string_view name = "the image's size");

/// The solvers take the first three, and the array operations all.
enum class SampleType { u8, u16, f32, s8, s16, s32, f64 };

/// What the channels of a pixel mean, in order. `uv` is optical flow, or any other pair.
enum class Channels { grey, rgb, bgr, rgba, bgra, uv };

namespace detail {
inline constexpr std::array kBytes = {1, 2, 4, 1, 2, 4, 8};
inline constexpr std::array kCounts = {1, 3, 3, 4, 4, 2};
}  // namespace detail

constexpr int byte_count(SampleType type) {
  return detail::kBytes.at(static_cast<std::size_t>(type));
}
constexpr int channel_count(Channels channels) {
  return detail::kCounts.at(static_cast<std::size_t>(channels));
}
std::string_view to_string(SampleType type);
std::string_view to_string(Channels channels);

struct ImageFormat {
  int width = 0;
  int height = 0;
  SampleType type = SampleType::u8;
  Channels channels = Channels::grey;

  bool operator==(const ImageFormat&) const = default;
};

/// Distances in bytes. Each is a multiple of the sample's size, and may be negative.
struct Strides {
  std::ptrdiff_t row = 0;
  std::ptrdiff_t pixel = 0;
  std::ptrdiff_t channel = 0;

  /// Channels side by side, rows `pitch` bytes apart (0: no gap between rows).
  static Strides interleaved(const ImageFormat& format, std::ptrdiff_t pitch = 0);
  /// One plane after another, rows `pitch` bytes apart (0: no gap between rows).
  static Strides planar(const ImageFormat& format, std::ptrdiff_t pitch = 0);

  bool operator==(const Strides&) const = default;
};

namespace detail {
void check_crop(const ImageFormat& format, int x, int y, int width, int height);
}

/// Pixels that somebody else owns. Use it as ImageView (read) or MutableImageView (write).
template <typename Void>
class BasicImageView {
  template <typename T>
  using MatchConst = std::conditional_t<std::is_const_v<Void>, const T, T>;

 public:
  BasicImageView(Void* data, const ImageFormat& format, const Strides& strides,
                 Location location = Location::host())
      : data_(data), format_(format), strides_(strides), location_(location) {}
  /// Interleaved pixels without gaps.
  BasicImageView(Void* data, const ImageFormat& format, Location location = Location::host())
      : BasicImageView(data, format, Strides::interleaved(format), location) {}
  operator BasicImageView<const void>() const
    requires(!std::is_const_v<Void>)
  {
    return {data_, format_, strides_, location_};
  }

  Void* data() const { return data_; }
  const ImageFormat& format() const { return format_; }
  int width() const { return format_.width; }
  int height() const { return format_.height; }
  SampleType type() const { return format_.type; }
  Channels channels() const { return format_.channels; }
  const Strides& strides() const { return strides_; }
  Location location() const { return location_; }

  Void* address(int x, int y, int channel = 0) const {
    return static_cast<MatchConst<std::byte>*>(data_) + y * strides_.row + x * strides_.pixel +
           channel * strides_.channel;
  }
  /// One sample of a host image, unchecked.
  template <typename T>
  MatchConst<T>& at(int x, int y, int channel = 0) const {
    return *static_cast<MatchConst<T>*>(address(x, y, channel));
  }
  BasicImageView crop(int x, int y, int width, int height) const {
    detail::check_crop(format_, x, y, width, height);
    return {address(x, y), {width, height, format_.type, format_.channels}, strides_, location_};
  }

 private:
  Void* data_;
  ImageFormat format_;
  Strides strides_;
  Location location_;
};

using ImageView = BasicImageView<const void>;
using MutableImageView = BasicImageView<void>;

/// Interleaved pixels without gaps, on the host or a GPU. Copies share the pixels.
class Image : public MutableImageView {
 public:
  /// The pixels start with unspecified values.
  explicit Image(const ImageFormat& format, Location location = Location::host());
  /// A copy of `source` at `location`.
  Image(const ImageView& source, Location location);

 private:
  Image(std::shared_ptr<void> memory, const ImageFormat& format, Location location);

  std::shared_ptr<void> memory_;
};

/// Copies between views of the same format, wherever they live, and waits until it is done.
void copy(const ImageView& from, const MutableImageView& to, const Stream& stream = {});

}  // namespace haliflow
#pragma GCC visibility pop
