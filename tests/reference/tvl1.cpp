#include "tests/reference/tvl1.h"

#include <cmath>

#include "tests/reference/pyramid.h"
#include "tests/reference/resampling.h"
#include "tests/reference/warp.h"

namespace haliflow::reference {
namespace {

/// How far the data term moves the unknowns along its gradient.
Plane thresholded_step(const Stack& terms, const Stack& primal, const TvL1Options& options) {
  const double limit = options.lambda * options.theta;
  return terms[0].map([&](int x, int y) {
    const double norm =
        std::pow(terms[0](x, y), 2) + std::pow(terms[1](x, y), 2) + std::pow(options.gamma, 2);
    const double residual = terms[2](x, y) + terms[0](x, y) * primal[0](x, y) +
                            terms[1](x, y) * primal[1](x, y) +
                            (options.gamma > 0 ? options.gamma * primal[2](x, y) : 0);
    if (std::abs(residual) > limit * norm) {
      return -std::copysign(limit, residual);
    }
    return norm > 0x1p-23 ? -residual / norm : 0;
  });
}

Stack solve_level(const Stack& images, const Stack& start, const TvL1Options& options,
                  bool is_finest) {
  const double smoothing = is_finest ? 0.18 : 0;
  PrimalDual state(start);
  for (int pass = 0; pass < options.warps; ++pass) {
    const Stack terms =
        options.data_term == DataTerm::brightness
            ? linearize_brightness(images, state.primal)
            : linearize_normalised({texture(images[0], smoothing), texture(images[1], smoothing)},
                                   state.primal, 0.2);
    state.iterate(terms, options);
    if (options.median_spacing > 0) {
      state.primal = weighted_median(state.primal, terms, images[0], options.median_spacing);
    }
  }
  return state.primal;
}

}  // namespace

PrimalDual::PrimalDual(const Stack& start)
    : primal(start),
      dual_x(start.size(), Plane(start[0].width(), start[0].height())),
      dual_y(dual_x) {}

int PrimalDual::iterate(const Stack& terms, const TvL1Options& options) {
  const double dual_step = options.tau / options.theta;
  for (int done = 1;; ++done) {
    const Plane step = thresholded_step(terms, primal, options);
    double change = 0;
    for (std::size_t k = 0; k < primal.size(); ++k) {
      const Plane& p = dual_x[k];
      const Plane& q = dual_y[k];
      const Plane f = step.map([&](int x, int y) {
        const double divergence =
            p(x, y) - (x > 0 ? p(x - 1, y) : 0) + q(x, y) - (y > 0 ? q(x, y - 1) : 0);
        const double move =
            step(x, y) * (k < 2 ? terms[k](x, y) : options.gamma) + options.theta * divergence;
        change += k < 2 ? move * move : 0;
        return primal[k](x, y) + move;
      });
      const auto ascend = [&](const Plane& dual, int dx, int dy) {
        return dual.map([&](int x, int y) {
          return (dual(x, y) + dual_step * (f(x + dx, y + dy) - f(x, y))) /
                 (1 + dual_step * std::hypot(f(x + 1, y) - f(x, y), f(x, y + 1) - f(x, y)));
        });
      };
      dual_x[k] = ascend(p, 1, 0);
      dual_y[k] = ascend(q, 0, 1);
      primal[k] = f;
    }
    const double threshold = options.epsilon * options.epsilon * step.width() * step.height();
    if (done == options.iterations ||
        (options.epsilon > 0 && done % 8 == 0 && change <= threshold)) {
      return done;
    }
  }
}

Stack tvl1(const Stack& images, const TvL1Options& options, const Stack& seed) {
  const bool centred = options.resampling == Resampling::centred;
  return Pyramid{centred, options.scale_step, options.levels, centred ? 8 : 16}.coarse_to_fine(
      images, seed, options.gamma > 0 ? 3 : 2,
      [&](const Stack& level, const Stack& start, bool is_finest) {
        return solve_level(level, start, options, is_finest);
      });
}

}  // namespace haliflow::reference
