#include "src/io/samples.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "src/io/fault.h"

namespace haliflow::io {
namespace {

using Kind = Encoding::Kind;

std::uint64_t load_sample(const std::uint8_t* row, std::size_t index, const Encoding& encoding) {
  const std::size_t first_bit = index * encoding.bits;
  if (encoding.bits % 8 == 0) {
    return load_integer(row + first_bit / 8, encoding.bits / 8, encoding.order);
  }
  std::uint64_t value = 0;
  for (std::size_t bit = first_bit; bit < first_bit + encoding.bits; ++bit) {
    value = value << 1 | ((row[bit / 8] >> (7 - bit % 8)) & 1);
  }
  return value;
}

/// IEEE 754 binary16: a sign, 5 bits of exponent with a bias of 15, and 10 of fraction.
float half_to_float(std::uint64_t half) {
  const int exponent = (half >> 10) & 31;
  const float fraction = half & 1023;
  float magnitude = std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 0) {
    magnitude = std::ldexp(fraction, -24);
  } else if (exponent == 31) {
    using Limits = std::numeric_limits<float>;
    magnitude = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
  }
  return (half >> 15) != 0 ? -magnitude : magnitude;
}

float to_float(std::uint64_t sample, const Encoding& encoding) {
  if (encoding.kind == Kind::unsigned_integer) {
    return static_cast<float>(sample);
  }
  if (encoding.kind == Kind::signed_integer) {
    const int spare_bits = 64 - encoding.bits;
    return static_cast<float>(static_cast<std::int64_t>(sample << spare_bits) >> spare_bits);
  }
  if (encoding.bits == 16) {
    return half_to_float(sample);
  }
  return encoding.bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(sample))
                             : static_cast<float>(std::bit_cast<double>(sample));
}

bool is_stored_as_in_memory(const Encoding& encoding, SampleType type) {
  const Kind kind = type == SampleType::f32 ? Kind::floating : Kind::unsigned_integer;
  return encoding.kind == kind && encoding.bits == 8 * byte_count(type) &&
         (encoding.bits == 8 || encoding.order == std::endian::native);
}

}  // namespace

SampleType Encoding::decoded_type() const {
  if (kind == Kind::floating ? bits != 16 && bits != 32 && bits != 64 : bits < 1 || bits > 64) {
    throw Fault(std::to_string(bits) + (kind == Kind::floating ? "-bit float" : "-bit integer") +
                " samples are not supported");
  }
  if (kind != Kind::unsigned_integer || bits > 16) {
    return SampleType::f32;
  }
  return bits > 8 ? SampleType::u16 : SampleType::u8;
}

std::uint64_t load_integer(const void* bytes, int count, std::endian order) {
  std::uint64_t value = 0;
  for (int i = 0; i < count; ++i) {
    const int index = order == std::endian::big ? i : count - 1 - i;
    value = value << 8 | static_cast<const std::uint8_t*>(bytes)[index];
  }
  return value;
}

void decode_samples(const std::uint8_t* stored, std::size_t row_bytes, int samples_per_pixel,
                    const Encoding& encoding, const MutableImageView& to) {
  const int channels = channel_count(to.channels());
  const std::ptrdiff_t pixel_bytes = to.strides().pixel;
  if (is_stored_as_in_memory(encoding, to.type()) && samples_per_pixel == channels &&
      pixel_bytes == channels * byte_count(to.type())) {
    for (int y = 0; y < to.height(); ++y) {
      std::memcpy(to.address(0, y), stored + y * row_bytes, to.width() * pixel_bytes);
    }
    return;
  }
  with_sample_type(to.type(), [&]<typename T>(T) {
    for (int y = 0; y < to.height(); ++y) {
      for (int x = 0; x < to.width(); ++x) {
        for (int c = 0; c < channels; ++c) {
          const std::uint64_t sample =
              load_sample(stored + y * row_bytes, x * samples_per_pixel + c, encoding);
          to.at<T>(x, y, c) =
              std::is_integral_v<T> ? static_cast<T>(sample) : to_float(sample, encoding);
        }
      }
    }
  });
}

Image read_raster(InputFile& file, std::int64_t width, std::int64_t height, Channels channels,
                  const Encoding& encoding) {
  const ImageFormat format = checked_format(width, height, encoding.decoded_type(), channels);
  const std::size_t row_bytes = width * channel_count(channels) * (encoding.bits / 8);
  file.require(row_bytes * height);
  Image image(format);
  std::vector<std::uint8_t> row(row_bytes);
  for (int y = 0; y < format.height; ++y) {
    file.read(row.data(), row_bytes);
    decode_samples(row.data(), row_bytes, channel_count(channels), encoding,
                   image.crop(0, y, format.width, 1));
  }
  return image;
}

ImageFormat checked_format(std::int64_t width, std::int64_t height, SampleType type,
                           Channels channels) {
  check_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height), type, channels};
}

}  // namespace haliflow::io
