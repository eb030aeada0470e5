#include "tests/reference/btvl1.h"

#include <algorithm>
#include <cmath>

namespace haliflow::reference {
namespace {

double cubic(double distance) {
  const double t = std::abs(distance);
  return t < 1 ? (1.25 * t - 2.25) * t * t + 1 : t < 2 ? -0.75 * (t - 1) * (t - 2) * (t - 2) : 0;
}

Plane enlarged(const Plane& frame, int scale) {
  const int margin = scale / 2;
  return Plane::of((frame.width() + 1) * scale, (frame.height() + 1) * scale, [&](int x, int y) {
    const double at_x = (x - margin + 0.5) / scale - 0.5;
    const double at_y = (y - margin + 0.5) / scale - 0.5;
    double total = 0;
    for (int tap = 0; tap < 16; ++tap) {
      const int i = static_cast<int>(std::floor(at_x)) + tap % 4 - 1;
      const int j = static_cast<int>(std::floor(at_y)) + tap / 4 - 1;
      total += cubic(at_x - i) * cubic(at_y - j) * frame(i, j);
    }
    return total;
  });
}

Plane through_lens(const Plane& sharp, const BtvL1Options& options) {
  const int size = options.blur_size;
  const double sigma = options.blur_sigma > 0 ? options.blur_sigma : 0.15 * size + 0.35;
  return sharp.map([&](int x, int y) {
    double total = 0;
    double weights = 0;
    for (int tap = 0; tap < size * size; ++tap) {
      const int i = tap % size - size / 2;
      const int j = tap / size - size / 2;
      const double weight =
          sharp.contains(x + i, y) ? std::exp(-(i * i + j * j) / (2 * sigma * sigma)) : 0;
      total += weight * sharp(x + i, y + j);
      weights += weight;
    }
    return total / weights;
  });
}

/// Each sample pushes the pixels under its square, by the area that it covers of each.
Plane data_force(const Plane& estimate, const std::vector<Samples>& frames, int scale,
                 const Plane& softness) {
  std::vector<double> forces(static_cast<std::size_t>(estimate.width()) * estimate.height());
  for (const Samples& frame : frames) {
    for (int cell = 0; cell < frame.values.width() * frame.values.height(); ++cell) {
      const int x = cell % frame.values.width();
      const int y = cell / frame.values.width();
      const auto for_each_pixel = [&](const auto& visit) {
        const auto overlap = [&](int pixel, double offset) {
          return std::max(0.0, std::min(pixel + 1.0, (offset + 1) * scale) -
                                   std::max<double>(pixel, offset * scale));
        };
        for (int k = 0; k < 4 * scale * scale; ++k) {
          const int i = k % (2 * scale);
          const int j = k / (2 * scale);
          visit(x * scale + i, y * scale + j,
                overlap(i, frame.offset_x(x, y)) * overlap(j, frame.offset_y(x, y)));
        }
      };
      double residual = frame.values(x, y);
      for_each_pixel(
          [&](int i, int j, double area) { residual -= area * estimate(i, j) / (scale * scale); });
      for_each_pixel([&](int i, int j, double area) {
        forces[j * estimate.width() + i] +=
            area * frame.weights(x, y) * std::clamp(residual / softness(x, y), -1.0, 1.0);
      });
    }
  }
  return estimate.map([&](int x, int y) { return forces[y * estimate.width() + x]; });
}

/// The weighted mean of the signs of the differences to the neighbours.
double prior_force(const Plane& estimate, int x, int y, const BtvL1Options& options,
                   double softness) {
  const int radius = (options.kernel_size - 1) / 2;
  double total = 0;
  double weights = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const double weight =
          i == 0 && j == 0 ? 0 : std::pow(options.alpha, std::abs(i) + std::abs(j));
      const double sign =
          std::clamp((estimate(x + i, y + j) - estimate(x, y)) / softness, -1.0, 1.0);
      total += estimate.contains(x + i, y) ? weight * sign : 0;
      weights += weight;
    }
  }
  return radius > 0 ? total / weights : 0;
}

}  // namespace

Plane match_brightness(const Samples& frame, const Plane& base, int scale) {
  const int margin = scale / 2;
  const Plane differences = base.map([&](int x, int y) {
    const double at_x = x + frame.offset_x(x, y) - static_cast<double>(margin) / scale;
    const double at_y = y + frame.offset_y(x, y) - static_cast<double>(margin) / scale;
    double difference = frame.values(x, y);
    for (int tap = 0; tap < 9; ++tap) {
      const int i = x + tap % 3 - 1;
      const int j = y + tap / 3 - 1;
      difference -= std::max(0.0, 1 - std::abs(at_x - i)) * std::max(0.0, 1 - std::abs(at_y - j)) *
                    base(i, j);
    }
    return difference;
  });
  return base.map([&](int x, int y) {
    double total = 0;
    double weights = 0.5;
    for (int tap = 0; tap < 49; ++tap) {
      const int i = base.contains(x + tap % 7 - 3, y) ? x + tap % 7 - 3 : x;
      const int j = y + tap / 7 - 3;
      total += frame.weights(i, j) * differences(i, j);
      weights += frame.weights(i, j);
    }
    return frame.values(x, y) - total / weights;
  });
}

Plane reconstruct(const std::vector<Samples>& frames, double noise, const BtvL1Options& options) {
  const double data_pull = options.tau * 4 / (9 * options.scale);
  const double prior_pull = 5 * options.tau * options.lambda * std::min(options.scale, 4) / 4;
  const Plane weight = frames[0].weights.map([&](int x, int y) {
    double total = 0;
    for (const Samples& frame : frames) {
      total += frame.weights(x, y);
    }
    return total;
  });
  const Plane softness = weight.map([&](int x, int y) {
    return 1 + 0.75 * data_pull * weight(x, y) + 6 * noise * noise / (noise + 8) +
           16 * (weight(x, y) - 1) / std::pow(options.scale, 3);
  });
  const int radius = (options.kernel_size - 1) / 2;
  const double prior_softness = 7 + 4 * radius + prior_pull;
  const Plane first = enlarged(frames[0].values, options.scale);
  Plane estimate = first;
  for (int i = 0; i < options.iterations; ++i) {
    const Plane force = through_lens(
        data_force(through_lens(estimate, options), frames, options.scale, softness), options);
    estimate = estimate.map([&](int x, int y) {
      return estimate(x, y) + data_pull * force(x, y) +
             prior_pull * prior_force(estimate, x, y, options, prior_softness);
    });
  }
  const auto pixel = [&](int at) { return (at - options.scale / 2) / options.scale; };
  return estimate.map([&](int x, int y) {
    const double confidence = 2 / (2 + noise * noise) + weight(pixel(x), pixel(y)) - 1;
    return std::lerp(first(x, y), estimate(x, y), std::clamp(confidence, 0.0, 1.0));
  });
}

}  // namespace haliflow::reference
