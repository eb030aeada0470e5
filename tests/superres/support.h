#pragma once

#include <cmath>
#include <vector>

#include "haliflow/haliflow.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {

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

/// Of 8-bit images, in dB, without a frame of `margin` pixels.
inline double psnr(const ImageView& image, const ImageView& truth, int margin = 0) {
  const auto inner = [&](const ImageView& view) {
    return bytes_of(
        view.crop(margin, margin, view.width() - 2 * margin, view.height() - 2 * margin));
  };
  const auto found = inner(image);
  const auto expected = inner(truth);
  double squares = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    squares += std::pow(static_cast<int>(found[i]) - static_cast<int>(expected.at(i)), 2);
  }
  return 10 * std::log10(255.0 * 255 * static_cast<double>(found.size()) / squares);
}

}  // namespace haliflow::test
