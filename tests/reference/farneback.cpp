#include "tests/reference/farneback.h"

#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "tests/reference/pyramid.h"

namespace haliflow::reference {
namespace {

using Taps = std::vector<double>;

Taps tabulate(int radius, const std::function<double(int)>& weight) {
  Taps taps;
  for (int k = -radius; k <= radius; ++k) {
    taps.push_back(weight(k));
  }
  return taps;
}

double total(const Taps& taps) {
  return std::accumulate(taps.begin(), taps.end(), 0.0);
}

/// Times k to the `power`, after normalising.
Taps gaussian(int radius, double sigma, int power = 0) {
  const auto bell = [&](int k) { return k == 0 ? 1 : std::exp(-k * k / (2 * sigma * sigma)); };
  const double sum = total(tabulate(radius, bell));
  return tabulate(radius, [&](int k) { return std::pow(k, power) * bell(k) / sum; });
}

Plane correlate(const Plane& image, const Taps& across, const Taps& down, bool mirrors = false) {
  const auto index = [&](int i, int size) {
    return !mirrors ? i : i < 0 ? -i : i >= size ? 2 * size - 2 - i : i;
  };
  const auto pass = [&](const Plane& from, const Taps& taps, int dx, int dy) {
    return from.map([&](int x, int y) {
      double sum = 0;
      int k = -static_cast<int>(taps.size() / 2);
      for (const double weight : taps) {
        sum += weight * from(index(x + k * dx, from.width()), index(y + k * dy, from.height()));
        ++k;
      }
      return sum;
    });
  };
  return pass(pass(image, down, 0, 1), across, 1, 0);
}

Stack expand(const Plane& image, const FarnebackOptions& options) {
  const double sigma = options.poly_sigma > 0 ? options.poly_sigma : 0.3 * options.poly_radius;
  const auto g = [&](int power) { return gaussian(options.poly_radius, sigma, power); };
  const double m2 = total(g(2));
  const double c2 = 1 / (total(g(4)) - m2 * m2);
  const Plane mean = correlate(image, g(0), g(0));
  const auto coefficient = [&](int power_x, int power_y, double gain, double mean_gain) {
    const Plane raw = correlate(image, g(power_x), g(power_y));
    return raw.map([&](int x, int y) { return gain * raw(x, y) + mean_gain * mean(x, y); });
  };
  return {coefficient(1, 0, 1 / m2, 0), coefficient(0, 1, 1 / m2, 0),
          coefficient(2, 0, c2, -m2 * c2), coefficient(0, 2, c2, -m2 * c2),
          coefficient(1, 1, 1 / (m2 * m2), 0)};
}

Stack resampled(const Stack& from, const Plane& like, double gain) {
  return Pyramid{}.resample(
      from, like, {1.0 * from[0].width() / like.width(), 1.0 * from[0].height() / like.height()},
      {gain, gain});
}

std::array<double, 5> equations_at(int x, int y, const Stack& first, const Stack& second,
                                   const Stack& flow, double inertia) {
  const int width = flow[0].width();
  const int height = flow[0].height();
  const double u = flow[0](x, y);
  const double v = flow[1](x, y);
  const bool inside =
      x + u >= -0.5 && x + u <= width - 0.5 && y + v >= -0.5 && y + v <= height - 0.5;
  const auto other = [&](int k) {
    return inside ? bilinear(second[k], x + u, y + v) : first[k](x, y);
  };
  double damping = 1;
  for (const int distance : {x, y, width - 1 - x, height - 1 - y}) {
    damping *= distance < 2 ? 0.14 : distance < 5 ? 0.4472 : 1;
  }
  const double p = damping * (first[2](x, y) + other(2)) / 2;
  const double q = damping * (first[3](x, y) + other(3)) / 2;
  const double c = damping * (first[4](x, y) + other(4)) / 4;
  const double ex = damping * (first[0](x, y) - other(0)) / 2 + c * v + p * u;
  const double ey = damping * (first[1](x, y) - other(1)) / 2 + q * v + c * u;
  return {p * p + c * c + inertia, q * q + c * c + inertia, (p + q) * c,
          c * ey + p * ex + inertia * u, q * ey + c * ex + inertia * v};
}

}  // namespace

std::vector<Stack> expansion_pyramid(const Plane& image, const FarnebackOptions& options) {
  std::vector<Stack> levels;
  Plane level = image;
  double scale = 1;
  do {
    if (!options.fast_pyramids) {
      const double sigma = (1 / scale - 1) / 2;
      const int taps = std::max(3, static_cast<int>(std::nearbyint(5 * sigma)) | 1);
      const Taps blur = levels.empty() ? Taps{0.25, 0.5, 0.25} : gaussian(taps / 2, sigma);
      const Plane like(static_cast<int>(std::nearbyint(image.width() * scale)),
                       static_cast<int>(std::nearbyint(image.height() * scale)));
      level = resampled({correlate(image, blur, blur, true)}, like, 1)[0];
    } else if (!levels.empty()) {
      const Taps blur = {0.0625, 0.25, 0.375, 0.25, 0.0625};
      const Plane blurred = correlate(level, blur, blur, true);
      level = Plane::of((level.width() + 1) / 2, (level.height() + 1) / 2,
                        [&](int x, int y) { return blurred(2 * x, 2 * y); });
    }
    levels.push_back(expand(level, options));
    scale *= options.scale_step;
  } while (std::ssize(levels) <= options.reduced_levels &&
           std::min(image.width(), image.height()) * scale >= options.shortest_side);
  return levels;
}

Stack farneback_iteration(const Stack& first, const Stack& second, const Stack& flow,
                          const FarnebackOptions& options) {
  const int radius = options.window_size / 2;
  const Taps window = options.window == Window::gaussian
                          ? gaussian(radius, 0.3 * radius)
                          : Taps(2 * radius + 1, 1.0 / (2 * radius + 1));
  Stack mean;
  for (int k = 0; k < 5; ++k) {
    const Plane field = flow[0].map([&](int x, int y) {
      return equations_at(x, y, first, second, flow, options.fills_flat_regions ? 0.2 : 0)[k];
    });
    mean.push_back(correlate(field, window, window));
  }
  const auto solve = [&](int own, int other) {
    return flow[0].map([&](int x, int y) {
      const double determinant = mean[0](x, y) * mean[1](x, y) - mean[2](x, y) * mean[2](x, y);
      return (mean[other](x, y) * mean[3 + own](x, y) - mean[2](x, y) * mean[3 + other](x, y)) /
             (determinant + (options.fills_flat_regions ? 0 : 0.001));
    });
  };
  return {solve(0, 1), solve(1, 0)};
}

Stack farneback(const Stack& images, const FarnebackOptions& options, const Stack& seed) {
  const std::vector<Stack> first = expansion_pyramid(images[0], options);
  const std::vector<Stack> second = expansion_pyramid(images[1], options);
  const int coarsest = static_cast<int>(first.size()) - 1;
  Stack flow = seed.empty() ? Stack(2, Plane(1, 1)) : seed;
  for (int level = coarsest; level >= 0; --level) {
    flow =
        resampled(flow, first[level][0],
                  level == coarsest ? std::pow(options.scale_step, level) : 1 / options.scale_step);
    for (int i = 0; i < options.iterations; ++i) {
      flow = farneback_iteration(first[level], second[level], flow, options);
    }
  }
  return flow;
}

}  // namespace haliflow::reference
