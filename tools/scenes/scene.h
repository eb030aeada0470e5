// Generated image pairs with known motion, for the tests, the benchmark and the demonstration.
#pragma once

#include <cstdint>

#include "haliflow/image.h"

namespace haliflow::scenes {

/// A turn and a zoom about a layer's centre, then a shift.
struct Motion {
  double shift_x = 0;
  double shift_y = 0;
  double radians = 0;
  double zoom = 1;
};

/// A textured background, with a textured disc in front of its middle.
struct Scene {
  int width = 0;
  int height = 0;
  Motion background = {};
  Motion disc = {};
  /// As a share of the shorter side; 0 leaves the disc out.
  double disc_radius = 0;
  /// Added to every pixel of the second image.
  double brightening = 0;
  std::uint32_t seed = 1;
};

/// A scene that moves by a few pixels for every 100 of its height.
Scene typical_scene(int width, int height);

/// A rectified pair, left then right, with these disparities. Its flow is their negative.
Scene stereo_scene(int width, int height, double background, double disc);

struct Pair {
  /// 8-bit grey.
  Image first;
  Image second;
  /// Exact, also where a pixel becomes hidden.
  Image truth;
};

Pair render(const Scene& scene);

/// Frame `time` of a clip in which the scene's motions repeat. Frame 0 is the pair's first image.
Image render_frame(Scene scene, int time);
/// As a camera with pixels `scale` times as large records an 8-bit image.
Image averaged(const ImageView& image, int scale);

}  // namespace haliflow::scenes
