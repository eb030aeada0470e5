#include "bench/inputs.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "haliflow/error.h"
#include "haliflow/io.h"
#include "tools/scenes/scene.h"

namespace haliflow::bench {
namespace {

/// The baseline was timed on images that OpenCV had prepared, so these two follow its arithmetic.
double grey_at(const Image& image, int x, int y) {
  x = std::clamp(x, 0, image.width() - 1);
  y = std::clamp(y, 0, image.height() - 1);
  const auto sample = [&](int channel) {
    return image.at<std::uint8_t>(x, y, image.channels() == Channels::grey ? 0 : channel);
  };
  return (9798 * sample(0) + 19235 * sample(1) + 3735 * sample(2) + 16384) >> 15;
}

double cubic_weight(double distance) {
  constexpr double kSharpness = -0.75;
  const double t = std::abs(distance);
  return t <= 1 ? ((kSharpness + 2) * t - (kSharpness + 3)) * t * t + 1
                : kSharpness * (((t - 5) * t + 8) * t - 4);
}

Image read_grey(const std::filesystem::path& path, const Input& input) {
  const Image image = read_image(path);
  if (image.type() != SampleType::u8) {
    throw FileError(path.string() + " is not an 8-bit image");
  }
  Image grey({input.width, input.height});
  for (int y = 0; y < grey.height(); ++y) {
    for (int x = 0; x < grey.width(); ++x) {
      const double at_x = (x + 0.5) * image.width() / grey.width() - 0.5;
      const double at_y = (y + 0.5) * image.height() / grey.height() - 0.5;
      const auto left = static_cast<int>(std::floor(at_x)) - 1;
      const auto top = static_cast<int>(std::floor(at_y)) - 1;
      double level = 0;
      for (int row = top; row < top + 4; ++row) {
        for (int column = left; column < left + 4; ++column) {
          level +=
              cubic_weight(at_x - column) * cubic_weight(at_y - row) * grey_at(image, column, row);
        }
      }
      grey.at<std::uint8_t>(x, y) =
          static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
    }
  }
  return grey;
}

}  // namespace

ImagePair load(const Input& input, const std::filesystem::path& data) {
  if (data.empty()) {
    const scenes::Pair pair = scenes::render(scenes::typical_scene(input.width, input.height));
    return {pair.first, pair.second};
  }
  return {read_grey(data / input.folder / "frame10.png", input),
          read_grey(data / input.folder / "frame11.png", input)};
}

}  // namespace haliflow::bench
