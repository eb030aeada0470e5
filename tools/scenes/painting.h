// What the scenes are made of.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>

#include "tools/scenes/scene.h"

namespace haliflow::scenes {

using Point = std::complex<double>;

/// From -1 to 1.
inline double lattice_noise(int x, int y, std::uint32_t seed) {
  std::uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca77U + seed * 0xc2b2ae3dU;
  for (int round = 0; round < 2; ++round) {
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  }
  return bits / 2147483648.0 - 1;
}

inline double smooth_noise(Point at, std::uint32_t seed) {
  const auto x = static_cast<int>(std::floor(at.real()));
  const auto y = static_cast<int>(std::floor(at.imag()));
  const auto ease = [](double t) { return t * t * (3 - 2 * t); };
  const auto along = [&](int row) {
    return std::lerp(lattice_noise(x, row, seed), lattice_noise(x + 1, row, seed),
                     ease(at.real() - x));
  };
  return std::lerp(along(y), along(y + 1), ease(at.imag() - y));
}

/// The motion, repeated.
inline Motion after(const Motion& motion, double time) {
  return {motion.shift_x * time, motion.shift_y * time, motion.radians * time,
          std::pow(motion.zoom, time)};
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

inline std::uint8_t to_byte(double level) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
}

}  // namespace haliflow::scenes
