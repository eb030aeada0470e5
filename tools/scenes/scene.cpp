#include "tools/scenes/scene.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "haliflow/flow.h"

namespace haliflow::scenes {
namespace {

using Point = std::complex<double>;

/// From -1 to 1.
double lattice_noise(int x, int y, std::uint32_t seed) {
  std::uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca77U + seed * 0xc2b2ae3dU;
  for (int round = 0; round < 2; ++round) {
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  }
  return bits / 2147483648.0 - 1;
}

double smooth_noise(Point at, std::uint32_t seed) {
  const auto x = static_cast<int>(std::floor(at.real()));
  const auto y = static_cast<int>(std::floor(at.imag()));
  const auto ease = [](double t) { return t * t * (3 - 2 * t); };
  const auto along = [&](int row) {
    return std::lerp(lattice_noise(x, row, seed), lattice_noise(x + 1, row, seed),
                     ease(at.real() - x));
  };
  return std::lerp(along(y), along(y + 1), ease(at.imag() - y));
}

/// Detail at every level of a pyramid, and none fine enough to alias.
double texture(Point at, std::uint32_t seed) {
  constexpr int kOctaves = 5;
  double level = 128;
  for (int octave = 0; octave < kOctaves; ++octave) {
    level += 24 * smooth_noise(at / (3.7 * (1 << octave)), seed * kOctaves + octave);
  }
  return level;
}

class Layer {
 public:
  Layer(const Motion& motion, Point centre)
      : centre_(centre),
        shift_(motion.shift_x, motion.shift_y),
        turn_(std::polar(motion.zoom, motion.radians)) {}

  Point moved(Point from) const { return (from - centre_) * turn_ + centre_ + shift_; }
  Point origin(Point to) const { return (to - shift_ - centre_) / turn_ + centre_; }

 private:
  Point centre_;
  Point shift_;
  Point turn_;
};

std::uint8_t to_byte(double level) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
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
  for (Motion* motion : {&scene.background, &scene.disc}) {
    *motion = {motion->shift_x * time, motion->shift_y * time, motion->radians * time,
               std::pow(motion->zoom, time)};
  }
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
