#pragma once

#include <cmath>

#include "haliflow/haliflow.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {

struct StereoPair {
  Image left;
  Image right;
  /// Unknown where the right camera cannot see the pixel.
  Image truth;
};

inline StereoPair stereo_pair(int width, int height, double background = 5, double disc = 14) {
  const scenes::Pair pair = scenes::render(scenes::stereo_scene(width, height, background, disc));
  const auto disparity = [&](int x, int y) { return -pair.truth.at<float>(x, y, 0); };
  return {pair.first, pair.second,
          make_image(disparity_format(width, height), [&](int x, int y, int) {
            const float own = disparity(x, y);
            const int rival = x + static_cast<int>(std::lround(disc - own));
            const bool is_hidden = rival < width && disparity(rival, y) > own + 0.5;
            return x - own < 0 || x - own > width - 1 || is_hidden ? NAN : own;
          })};
}

inline CsbpOptions stereo_preset(const char* name, int disparities = 24) {
  CsbpOptions options = CsbpOptions::preset(name);
  options.disparities = disparities;
  return options;
}

}  // namespace haliflow::test
