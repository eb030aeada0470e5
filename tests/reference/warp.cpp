#include "tests/reference/warp.h"

#include <cmath>
#include <utility>

#include "tests/reference/resampling.h"

namespace haliflow::reference {
namespace {

Plane central_difference(const Plane& image, int dx, int dy) {
  return image.map(
      [&](int x, int y) { return (image(x + dx, y + dy) - image(x - dx, y - dy)) / 2; });
}

Plane warp(const Plane& image, const Stack& flow, double dx = 0, double dy = 0) {
  return image.map(
      [&](int x, int y) { return bicubic(image, x + flow[0](x, y) + dx, y + flow[1](x, y) + dy); });
}

Stack with_offset(const Plane& slope_x, const Plane& slope_y, const Plane& mismatch,
                  const Stack& flow) {
  return {slope_x, slope_y, mismatch.map([&](int x, int y) {
            return mismatch(x, y) - slope_x(x, y) * flow[0](x, y) - slope_y(x, y) * flow[1](x, y);
          })};
}

}  // namespace

Stack linearize_brightness(const Stack& images, const Stack& flow) {
  const Plane warped = warp(images[1], flow);
  return with_offset(warp(central_difference(images[1], 1, 0), flow),
                     warp(central_difference(images[1], 0, 1), flow),
                     warped.map([&](int x, int y) { return warped(x, y) - images[0](x, y); }),
                     flow);
}

Stack linearize_normalised(const Stack& images, const Stack& flow, double damping) {
  const auto slope = [&](int dx, int dy) {
    constexpr double kNudge = 1e-5;
    const Plane ahead = warp(images[1], flow, dx * kNudge, dy * kNudge);
    const Plane behind = warp(images[1], flow, -dx * kNudge, -dy * kNudge);
    const Plane own = central_difference(images[0], dx, dy);
    return own.map([&](int x, int y) {
      return ((ahead(x, y) - behind(x, y)) / (2 * kNudge) + own(x, y)) / 2;
    });
  };
  const Plane slope_x = slope(1, 0);
  const Plane slope_y = slope(0, 1);
  const Plane warped = warp(images[1], flow);
  const auto weight = [&](int x, int y) {
    return 1 / (1 + damping * std::hypot(slope_x(x, y), slope_y(x, y)));
  };
  const auto trusted = [&](const Plane& plane) {
    return plane.map([&](int x, int y) {
      const bool stays =
          std::abs(x + flow[0](x, y) - (plane.width() - 1) / 2.0) <= plane.width() / 2.0 &&
          std::abs(y + flow[1](x, y) - (plane.height() - 1) / 2.0) <= plane.height() / 2.0;
      return stays ? plane(x, y) * weight(x, y) : 0;
    });
  };
  return with_offset(trusted(slope_x), trusted(slope_y), warped.map([&](int x, int y) {
    return (warped(x, y) - images[0](x, y)) * weight(x, y);
  }),
                     flow);
}

Stack weighted_median(const Stack& primal, const Stack& terms, const Plane& image, int spacing) {
  Stack result;
  for (const Plane& plane : primal) {
    result.push_back(plane.map([&](int x, int y) {
      std::vector<std::pair<double, double>> votes;
      double remaining = 0;
      for (int j = y - spacing; j <= y + spacing; j += spacing) {
        for (int i = x - spacing; i <= x + spacing; i += spacing) {
          const double residual =
              terms[0](i, j) * primal[0](i, j) + terms[1](i, j) * primal[1](i, j) + terms[2](i, j);
          const double cost =
              (1 + std::pow((image(i, j) - image(x, y)) / 10, 2)) * (1 + std::pow(residual / 2, 2));
          votes.emplace_back(plane(i, j), plane.contains(i, j) ? 1 / cost : 0);
          remaining += votes.back().second / 2;
        }
      }
      std::ranges::sort(votes);
      return std::ranges::find_if(votes,
                                  [&](const auto& vote) { return (remaining -= vote.second) <= 0; })
          ->first;
    }));
  }
  return result;
}

}  // namespace haliflow::reference
