#include "tests/reference/resampling.h"

#include <array>
#include <cmath>

namespace haliflow::reference {
namespace {

/// The normalised sum of the pixels within `reach` of (x, y), weighted by their offsets from it.
template <typename Weight>
double weighted_mean(const Plane& plane, double x, double y, double reach, const Weight& weight) {
  double sum = 0;
  double total = 0;
  for (auto row = static_cast<int>(std::ceil(y - reach)); row <= y + reach; ++row) {
    for (auto column = static_cast<int>(std::ceil(x - reach)); column <= x + reach; ++column) {
      const double share = weight(std::abs(column - x), std::abs(row - y));
      sum += share * plane(column, row);
      total += share;
    }
  }
  return sum / total;
}

double tent(double distance) {
  return std::max(0.0, 1 - distance);
}

double catmull_rom(double t) {
  return t <= 1 ? t * t * (1.5 * t - 2.5) + 1 : t * (t * (-0.5 * t + 2.5) - 4) + 2;
}

}  // namespace

double bilinear(const Plane& plane, double x, double y) {
  return weighted_mean(plane, x, y, 1, [](double dx, double dy) { return tent(dx) * tent(dy); });
}

double bicubic(const Plane& plane, double x, double y) {
  return weighted_mean(plane, x, y, 2,
                       [](double dx, double dy) { return catmull_rom(dx) * catmull_rom(dy); });
}

Plane reduce(const Plane& source, int width, int height) {
  const double ratio_x = 1.0 * source.width() / width;
  const double ratio_y = 1.0 * source.height() / height;
  return Plane::of(width, height, [&](int x, int y) {
    return weighted_mean(
        source, (x + 0.5) * ratio_x - 0.5, (y + 0.5) * ratio_y - 0.5, std::max(ratio_x, ratio_y),
        [&](double dx, double dy) { return tent(dx / ratio_x) * tent(dy / ratio_y); });
  });
}

Plane texture(const Plane& image, double smoothing) {
  const auto blurred = [&](int x, int y, const std::array<double, 4>& taps) {
    return weighted_mean(image, x, y, 3, [&](double dx, double dy) {
      return taps[std::lround(dx)] * taps[std::lround(dy)];
    });
  };
  return image.map([&](int x, int y) {
    return blurred(x, y, {1 - 2 * smoothing, smoothing, 0, 0}) - blurred(x, y, {20, 15, 6, 1});
  });
}

}  // namespace haliflow::reference
