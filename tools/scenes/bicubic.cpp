#include "tools/scenes/bicubic.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace haliflow::scenes {
namespace {

double cubic_weight(double distance) {
  constexpr double kSharpness = -0.75;
  const double t = std::abs(distance);
  return t <= 1 ? ((kSharpness + 2) * t - (kSharpness + 3)) * t * t + 1
                : kSharpness * (((t - 5) * t + 8) * t - 4);
}

double interpolate(const ImageView& image, double at_x, double at_y, int channel) {
  const auto left = static_cast<int>(std::floor(at_x)) - 1;
  const auto top = static_cast<int>(std::floor(at_y)) - 1;
  double level = 0;
  for (int row = top; row < top + 4; ++row) {
    for (int column = left; column < left + 4; ++column) {
      level += cubic_weight(at_x - column) * cubic_weight(at_y - row) *
               image.at<std::uint8_t>(std::clamp(column, 0, image.width() - 1),
                                      std::clamp(row, 0, image.height() - 1), channel);
    }
  }
  return level;
}

}  // namespace

Image bicubic(const ImageView& image, int width, int height) {
  Image result({width, height, SampleType::u8, image.channels()});
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < channel_count(image.channels()); ++c) {
        const double level = interpolate(image, (x + 0.5) * image.width() / width - 0.5,
                                         (y + 0.5) * image.height() / height - 0.5, c);
        result.at<std::uint8_t>(x, y, c) =
            static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
      }
    }
  }
  return result;
}

}  // namespace haliflow::scenes
