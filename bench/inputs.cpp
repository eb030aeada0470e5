#include "bench/inputs.h"

#include <cstdint>

#include "haliflow/error.h"
#include "haliflow/io.h"
#include "src/views.h"
#include "tools/scenes/bicubic.h"

namespace haliflow::bench {
namespace {

/// The baseline was timed on images that OpenCV had prepared, so this follows its arithmetic.
Image grey_of(const ImageView& rgb) {
  Image grey({rgb.width(), rgb.height()});
  for (int y = 0; y < rgb.height(); ++y) {
    for (int x = 0; x < rgb.width(); ++x) {
      const auto sample = [&](int channel) { return rgb.at<std::uint8_t>(x, y, channel); };
      grey.at<std::uint8_t>(x, y) =
          (9798 * sample(0) + 19235 * sample(1) + 3735 * sample(2) + 16384) >> 15;
    }
  }
  return grey;
}

Image fitted(const Image& image, const Input& input, Channels channels) {
  const Image converted = channels == Channels::grey ? grey_of(rgb_view(image))
                                                     : Image(rgb_view(image), Location::host());
  const bool fits = image.width() == input.width && image.height() == input.height;
  return fits ? converted : scenes::bicubic(converted, input.width, input.height);
}

Image read_fitted(const std::filesystem::path& path, const Input& input, Channels channels) {
  const Image image = read_image(path);
  if (image.type() != SampleType::u8) {
    throw FileError(path.string() + " is not an 8-bit image");
  }
  return fitted(image, input, channels);
}

}  // namespace

const std::vector<Image>& Inputs::pair(const Input& input, const scenes::Scene& scene,
                                       const std::array<const char*, 2>& files, Channels channels) {
  std::vector<Image>& images = images_[input.name];
  if (images.empty() && generates(input)) {
    const scenes::Pair rendered = scenes::render(scene);
    images = {fitted(rendered.first, input, channels), fitted(rendered.second, input, channels)};
  } else if (images.empty()) {
    images = {read_fitted(data_ / input.folder / files[0], input, channels),
              read_fitted(data_ / input.folder / files[1], input, channels)};
  }
  return images;
}

const std::vector<Image>& Inputs::frames(const Input& input) {
  return pair(input, scenes::typical_scene(input.width, input.height),
              {"frame10.png", "frame11.png"}, Channels::grey);
}

const std::vector<Image>& Inputs::views(const Input& input, int disparities) {
  return pair(input,
              scenes::stereo_scene(input.width, input.height, 0.2 * disparities, 0.5 * disparities),
              {"left.png", "right.png"}, Channels::rgb);
}

const std::vector<Image>& Inputs::clip(const Input& input) {
  constexpr int kFrames = 15;
  std::vector<Image>& frames = images_[input.name];
  for (auto i = static_cast<int>(frames.size()); i < kFrames; ++i) {
    const std::string name = (i < 10 ? "00" : "0") + std::to_string(i) + ".png";
    frames.push_back(
        generates(input)
            ? fitted(scenes::render_frame(scenes::typical_scene(input.width, input.height), i),
                     input, Channels::rgb)
            : read_fitted(data_ / input.folder / name, input, Channels::rgb));
  }
  return frames;
}

}  // namespace haliflow::bench
