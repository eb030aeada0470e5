#include "src/io/pixels.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "src/io/samples.h"

namespace haliflow::io {
namespace {

template <typename T>
void mix_inks(const Image& inks, bool inverted, const Image& rgb) {
  constexpr std::uint32_t kWhite = std::numeric_limits<T>::max();
  for (int y = 0; y < inks.height(); ++y) {
    for (int x = 0; x < inks.width(); ++x) {
      const auto light = [&](int ink) -> std::uint32_t {
        return inverted ? inks.at<T>(x, y, ink) : kWhite - inks.at<T>(x, y, ink);
      };
      for (int c = 0; c < 3; ++c) {
        rgb.at<T>(x, y, c) = (light(c) * light(3) + kWhite / 2) / kWhite;
      }
    }
  }
}

}  // namespace

int exif_orientation(std::string_view exif) {
  constexpr std::uint64_t kOrientationTag = 274;
  constexpr std::uint64_t kEntryBytes = 12;
  const std::endian order = exif.starts_with("MM") ? std::endian::big : std::endian::little;
  const auto field = [&](std::uint64_t offset, int bytes) {
    return offset + bytes <= exif.size() ? load_integer(exif.data() + offset, bytes, order) : 0;
  };
  const std::uint64_t directory = field(4, 4);
  for (std::uint64_t i = 0; i < field(directory, 2); ++i) {
    const std::uint64_t entry = directory + 2 + i * kEntryBytes;
    if (field(entry, 2) == kOrientationTag) {
      return static_cast<int>(field(entry + 8, 2));
    }
  }
  return kUpright;
}

Image upright(const Image& stored, int orientation) {
  if (orientation < 2 || orientation > 8) {
    return stored;
  }
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  ImageFormat format = stored.format();
  Strides strides = stored.strides();
  const void* origin =
      stored.address(from_right ? format.width - 1 : 0, from_bottom ? format.height - 1 : 0);
  strides.pixel *= from_right ? -1 : 1;
  strides.row *= from_bottom ? -1 : 1;
  if (orientation >= 5) {
    std::swap(format.width, format.height);
    std::swap(strides.pixel, strides.row);
  }
  return {ImageView(origin, format, strides), Location::host()};
}

void stretch_to_8_bits(const Image& image, int white) {
  if (image.type() != SampleType::u8 || white == 255) {
    return;
  }
  for (std::uint8_t& sample : samples_of<std::uint8_t>(image)) {
    sample = std::min(255, (sample * 255 + white / 2) / white);
  }
}

Image rgb_from_inks(const Image& inks, bool inverted) {
  Image rgb({inks.width(), inks.height(), inks.type(), Channels::rgb});
  if (inks.type() == SampleType::u8) {
    mix_inks<std::uint8_t>(inks, inverted, rgb);
  } else {
    mix_inks<std::uint16_t>(inks, inverted, rgb);
  }
  return rgb;
}

}  // namespace haliflow::io
