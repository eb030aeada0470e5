#include "bench/inputs.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "haliflow/error.h"
#include "haliflow/io.h"
#include "src/views.h"

namespace haliflow::bench {
namespace {

/// The baseline was timed on images that OpenCV had prepared, so these follow its arithmetic.
double sample_at(const ImageView& rgb, int x, int y, int channel, Channels channels) {
  const auto sample = [&](int index) {
    return rgb.at<std::uint8_t>(std::clamp(x, 0, rgb.width() - 1),
                                std::clamp(y, 0, rgb.height() - 1), index);
  };
  return channels == Channels::grey
             ? (9798 * sample(0) + 19235 * sample(1) + 3735 * sample(2) + 16384) >> 15
             : sample(channel);
}

double cubic_weight(double distance) {
  constexpr double kSharpness = -0.75;
  const double t = std::abs(distance);
  return t <= 1 ? ((kSharpness + 2) * t - (kSharpness + 3)) * t * t + 1
                : kSharpness * (((t - 5) * t + 8) * t - 4);
}

template <typename Sample>
double bicubic(const Sample& sample, double at_x, double at_y) {
  const auto left = static_cast<int>(std::floor(at_x)) - 1;
  const auto top = static_cast<int>(std::floor(at_y)) - 1;
  double level = 0;
  for (int row = top; row < top + 4; ++row) {
    for (int column = left; column < left + 4; ++column) {
      level += cubic_weight(at_x - column) * cubic_weight(at_y - row) * sample(column, row);
    }
  }
  return level;
}

Image fitted(const Image& image, const Input& input, Channels channels) {
  const ImageView rgb = rgb_view(image);
  Image result({input.width, input.height, SampleType::u8, channels});
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      for (int c = 0; c < channel_count(channels); ++c) {
        const double level =
            bicubic([&](int column, int row) { return sample_at(rgb, column, row, c, channels); },
                    (x + 0.5) * image.width() / result.width() - 0.5,
                    (y + 0.5) * image.height() / result.height() - 0.5);
        result.at<std::uint8_t>(x, y, c) =
            static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
      }
    }
  }
  return result;
}

Image read_fitted(const std::filesystem::path& path, const Input& input, Channels channels) {
  const Image image = read_image(path);
  if (image.type() != SampleType::u8) {
    throw FileError(path.string() + " is not an 8-bit image");
  }
  return fitted(image, input, channels);
}

}  // namespace

const ImagePair& Inputs::pair(const Input& input, const scenes::Scene& scene,
                              const std::array<const char*, 2>& files, Channels channels) {
  if (!pairs_.contains(input.name) && data_.empty()) {
    const scenes::Pair rendered = scenes::render(scene);
    pairs_.emplace(input.name, ImagePair{fitted(rendered.first, input, channels),
                                         fitted(rendered.second, input, channels)});
  } else if (!pairs_.contains(input.name)) {
    pairs_.emplace(input.name,
                   ImagePair{read_fitted(data_ / input.folder / files[0], input, channels),
                             read_fitted(data_ / input.folder / files[1], input, channels)});
  }
  return pairs_.at(input.name);
}

const ImagePair& Inputs::frames(const Input& input) {
  return pair(input, scenes::typical_scene(input.width, input.height),
              {"frame10.png", "frame11.png"}, Channels::grey);
}

const ImagePair& Inputs::views(const Input& input, int disparities) {
  return pair(input,
              scenes::stereo_scene(input.width, input.height, 0.2 * disparities, 0.5 * disparities),
              {"left.png", "right.png"}, Channels::rgb);
}

}  // namespace haliflow::bench
