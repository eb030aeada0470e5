#include "tests/reference/brox.h"

#include <array>
#include <cmath>

#include "tests/reference/pyramid.h"
#include "tests/reference/warp.h"

namespace haliflow::reference {
namespace {

double robust(double squared) {
  return 0.5 / std::sqrt(squared + 1e-6);
}

/// Of the link from (x, y) to its neighbour at (dx, dy).
double diffusivity(const Stack& flow, int x, int y, int dx, int dy) {
  double squared = 0;
  for (const Plane& f : flow) {
    const auto sideways = [&](int i, int j) { return f(i + dy, j + dx) - f(i - dy, j - dx); };
    squared += std::pow(f(x + dx, y + dy) - f(x, y), 2) +
               std::pow((sideways(x, y) + sideways(x + dx, y + dy)) / 4, 2);
  }
  return flow[0].contains(x + dx, y + dy) ? robust(squared) : 0;
}

/// Relaxes one component, with the weights taken at `frozen`.
double relaxed(int x, int y, int component, const Stack& flow, const Stack& frozen,
               const Stack& terms, const BroxOptions& options) {
  const std::array<double, 3> importance = {1, options.gamma, options.gamma};
  const auto term = [&](int k, int part) { return terms[3 * k + part](x, y) / 255; };
  const auto residual = [&](int k, const Stack& at) {
    return term(k, 0) * at[0](x, y) + term(k, 1) * at[1](x, y) + term(k, 2);
  };
  double mismatch = 0;
  double gradient = 0;
  double curvature = 0;
  for (int k = 0; k < 3; ++k) {
    mismatch += importance[k] * std::pow(residual(k, frozen), 2);
    gradient += importance[k] * term(k, component) * residual(k, flow);
    curvature += importance[k] * std::pow(term(k, component), 2);
  }
  gradient *= robust(mismatch) / options.alpha;
  curvature *= robust(mismatch) / options.alpha;
  const Plane& f = flow[component];
  for (const auto& [dx, dy] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    gradient += diffusivity(frozen, x, y, dx, dy) * (f(x, y) - f(x + dx, y + dy));
    curvature += diffusivity(frozen, x, y, dx, dy);
  }
  return f(x, y) - options.relaxation * gradient / curvature;
}

}  // namespace

Stack brox_gradients(const Plane& image, double smoothing) {
  const auto smooth = [&](int x, int y) {
    double sum = 0;
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i) {
        sum += (i == 0 ? 1 - 2 * smoothing : smoothing) * (j == 0 ? 1 - 2 * smoothing : smoothing) *
               image(x + i, y + j);
      }
    }
    return sum;
  };
  const auto derivative = [&](int dx, int dy) {
    return image.map([&](int x, int y) {
      const auto at = [&](int k) { return smooth(x + k * dx, y + k * dy); };
      return (at(-2) - 8 * at(-1) + 8 * at(1) - at(2)) / 12;
    });
  };
  return {image.map(smooth), derivative(1, 0), derivative(0, 1)};
}

Stack brox_inner_iteration(const Stack& terms, const Stack& flow, const BroxOptions& options) {
  Stack result = flow;
  for (int half_sweep = 0; half_sweep < 2 * options.sweeps; ++half_sweep) {
    for (int component = 0; component < 2; ++component) {
      result[component] = flow[0].map([&](int x, int y) {
        return (x + y + half_sweep) % 2 == 0
                   ? relaxed(x, y, component, result, flow, terms, options)
                   : result[component](x, y);
      });
    }
  }
  return result;
}

Stack brox(const Stack& images, const BroxOptions& options, const Stack& seed) {
  const auto refine = [&](const Stack& level, Stack flow, bool is_finest) {
    const double smoothing = options.normalises && is_finest ? 0.18 : 0;
    const Stack first = brox_gradients(level[0], smoothing);
    const Stack second = brox_gradients(level[1], smoothing);
    for (int warp = 0; warp < options.warps; ++warp) {
      Stack terms;
      for (int k = 0; k < 3; ++k) {
        const Stack own =
            linearize_normalised({first[k], second[k]}, flow, options.normalises ? 0.2 : 0);
        terms.insert(terms.end(), own.begin(), own.end());
      }
      for (int update = 0; update < options.inner_iterations; ++update) {
        flow = brox_inner_iteration(terms, flow, options);
      }
      if (options.median_spacing > 0) {
        flow = weighted_median(flow, terms, level[0], options.median_spacing);
      }
    }
    return flow;
  };
  return Pyramid{true, options.scale_step, options.levels,
                 static_cast<int>(16 * options.scale_step)}
      .coarse_to_fine(images, seed, 2, refine);
}

}  // namespace haliflow::reference
