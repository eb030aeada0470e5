#include "tools/scenes/scene.h"

#include <algorithm>

#include "haliflow/flow.h"
#include "tools/scenes/painting.h"

namespace haliflow::scenes {
namespace {

/// Detail at every level of a pyramid, and none fine enough to alias.
double texture(Point at, std::uint32_t seed) {
  constexpr int kOctaves = 5;
  double level = 128;
  for (int octave = 0; octave < kOctaves; ++octave) {
    level += 24 * smooth_noise(at / (3.7 * (1 << octave)), seed * kOctaves + octave);
  }
  return level;
}

}  // namespace

Scene typical_scene(int width, int height) {
  const double unit = height / 100.0;
  return {.width = width,
          .height = height,
          .background = {0.6 * unit, -0.3 * unit, 0.012, 1.01},
          .disc = {-1.1 * unit, 0.8 * unit, -0.04, 1},
          .disc_radius = 0.27};
}

Scene stereo_scene(int width, int height, double background, double disc) {
  return {.width = width,
          .height = height,
          .background = {-background},
          .disc = {-disc},
          .disc_radius = 0.27};
}

Pair render(const Scene& scene) {
  const ImageFormat grey{scene.width, scene.height};
  Pair pair{Image(grey), Image(grey), Image(flow_format(scene.width, scene.height))};
  const Point centre((scene.width - 1) / 2.0, (scene.height - 1) / 2.0);
  const Layer background(scene.background, centre);
  const Layer disc(scene.disc, centre);
  const double radius = scene.disc_radius * std::min(scene.width, scene.height);
  const auto is_on_disc = [&](Point at) { return std::norm(at - centre) < radius * radius; };
  const auto level = [&](Point on_disc, Point on_background) {
    return is_on_disc(on_disc) ? texture(on_disc, 2 * scene.seed + 1)
                               : texture(on_background, 2 * scene.seed);
  };

  for (int y = 0; y < scene.height; ++y) {
    for (int x = 0; x < scene.width; ++x) {
      const Point at(x, y);
      const Point flow = (is_on_disc(at) ? disc : background).moved(at) - at;
      pair.first.at<std::uint8_t>(x, y) = to_byte(level(at, at));
      pair.second.at<std::uint8_t>(x, y) =
          to_byte(level(disc.origin(at), background.origin(at)) + scene.brightening);
      pair.truth.at<float>(x, y, 0) = static_cast<float>(flow.real());
      pair.truth.at<float>(x, y, 1) = static_cast<float>(flow.imag());
    }
  }
  return pair;
}

Image render_frame(Scene scene, int time) {
  scene.background = after(scene.background, time);
  scene.disc = after(scene.disc, time);
  return render(scene).second;
}

Image averaged(const ImageView& image, int scale) {
  Image small({image.width() / scale, image.height() / scale, SampleType::u8, image.channels()});
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      for (int c = 0; c < channel_count(image.channels()); ++c) {
        double total = 0;
        for (int i = 0; i < scale * scale; ++i) {
          total += image.at<std::uint8_t>(x * scale + i % scale, y * scale + i / scale, c);
        }
        small.at<std::uint8_t>(x, y, c) = to_byte(total / (scale * scale));
      }
    }
  }
  return small;
}

}  // namespace haliflow::scenes
