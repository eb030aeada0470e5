#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "bench/samples.h"
#include "haliflow/haliflow.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {

using bench::psnr;
using Clip = std::vector<Image>;

/// Grey frames of a scene that moves by fractions of a pixel, with detail that they alias.
inline scenes::Scene drifting_scene(int width, int height, int scale) {
  return {.width = width * scale,
          .height = height * scale,
          .background = {0.31 * scale, 0.18 * scale, 0.002},
          .disc = {-0.57 * scale, 0.4 * scale},
          .disc_radius = 0.25};
}

inline Clip recorded(const scenes::Scene& scene, int scale, int frames) {
  Clip clip;
  for (int time = 0; time < frames; ++time) {
    clip.push_back(scenes::averaged(scenes::render_frame(scene, time), scale));
  }
  return clip;
}

/// A grey image as a soft lens shows it: the mean over 5x5 pixels.
inline Image softened(const Image& sharp) {
  return make_image(sharp.format(), [&](int x, int y, int) {
    double total = 0;
    for (int tap = 0; tap < 25; ++tap) {
      total += sharp.at<std::uint8_t>(std::clamp(x + tap % 5 - 2, 0, sharp.width() - 1),
                                      std::clamp(y + tap / 5 - 2, 0, sharp.height() - 1));
    }
    return total / 25;
  });
}

/// Each frame with `change(value, time)` in place of its values.
template <typename Change>
Clip changed(const Clip& clip, const Change& change) {
  Clip frames;
  for (const Image& frame : clip) {
    frames.push_back(make_image(frame.format(), [&](int x, int y, int c) {
      return std::clamp<double>(
          change(frame.at<std::uint8_t>(x, y, c), static_cast<int>(frames.size())), 0, 255);
    }));
  }
  return frames;
}

inline Clip enlarge(BtvL1& solver, const Clip& clip) {
  Clip results;
  for (std::size_t i = 0; i <= clip.size(); ++i) {
    i < clip.size() ? solver.push(clip[i]) : solver.flush();
    while (const auto result = solver.pull()) {
      results.push_back(*result);
    }
  }
  return results;
}

inline Clip enlarge(const Device& device, const BtvL1Options& options, const Clip& clip) {
  BtvL1 solver(device, options);
  return enlarge(solver, clip);
}

}  // namespace haliflow::test
