#include "tests/reference/tvl1.h"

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

struct Geometry {
  /// `gain` and `ratio` are along x and y.
  Stack resample(const Stack& from, const Plane& like, std::pair<double, double> ratio,
                 std::pair<double, double> gain) const {
    const double shift = centred ? 0.5 : 0;
    Stack result;
    for (const Plane& plane : from) {
      const double factor = result.empty() ? gain.first : result.size() == 1 ? gain.second : 1;
      result.push_back(like.map([&](int x, int y) {
        return factor * bilinear(plane, (x + shift) * ratio.first - shift,
                                 (y + shift) * ratio.second - shift);
      }));
    }
    return result;
  }

  Stack move_flow(const Stack& flow, const Plane& like) const {
    const std::pair ratio{1.0 * flow[0].width() / like.width(),
                          1.0 * flow[0].height() / like.height()};
    if (centred) {
      return resample(flow, like, ratio, {1 / ratio.first, 1 / ratio.second});
    }
    return ratio.first > 1 ? resample(flow, like, {1 / step, 1 / step}, {step, step})
                           : resample(flow, like, ratio, {1 / step, 1 / step});
  }

  std::vector<Stack> pyramid(const Stack& images, int max_levels) const {
    std::vector<Stack> levels = {images};
    while (std::ssize(levels) != max_levels) {
      const Stack& last = levels.back();
      const auto width = static_cast<int>(std::nearbyint(last[0].width() * step));
      const auto height = static_cast<int>(std::nearbyint(last[0].height() * step));
      if (std::min(width, height) < (centred ? 8 : 16)) {
        break;
      }
      levels.push_back(centred
                           ? Stack{reduce(last[0], width, height), reduce(last[1], width, height)}
                           : resample(last, Plane(width, height), {1 / step, 1 / step}, {1, 1}));
    }
    return levels;
  }

  bool centred;
  double step;
};

Stack solve_level(const Stack& images, const Stack& start, const TvL1Options& options,
                  bool is_finest) {
  const double smoothing = is_finest ? 0.18 : 0;
  PrimalDual state(start);
  for (int pass = 0; pass < options.warps; ++pass) {
    const Stack terms =
        options.data_term == DataTerm::brightness
            ? linearize_brightness(images, state.primal)
            : linearize_texture({texture(images[0], smoothing), texture(images[1], smoothing)},
                                state.primal);
    state.iterate(terms, options);
    if (options.median_spacing > 0) {
      state.primal = weighted_median(state.primal, terms, images[0], options.median_spacing);
    }
  }
  return state.primal;
}

}  // namespace

Stack linearize_brightness(const Stack& images, const Stack& flow) {
  const Plane warped = warp(images[1], flow);
  return with_offset(warp(central_difference(images[1], 1, 0), flow),
                     warp(central_difference(images[1], 0, 1), flow),
                     warped.map([&](int x, int y) { return warped(x, y) - images[0](x, y); }),
                     flow);
}

Stack linearize_texture(const Stack& images, const Stack& flow) {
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
    return 5 / (5 + std::hypot(slope_x(x, y), slope_y(x, y)));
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
  const Geometry geometry{options.resampling == Resampling::centred, options.scale_step};
  const std::vector<Stack> levels = geometry.pyramid(images, options.levels);
  Stack primal = seed;
  for (std::size_t level = 1; level < levels.size() && !seed.empty(); ++level) {
    primal = geometry.move_flow(primal, levels[level][0]);
  }
  primal.resize(options.gamma > 0 ? 3 : 2,
                Plane(levels.back()[0].width(), levels.back()[0].height()));
  for (std::size_t level = levels.size() - 1; level > 0; --level) {
    primal = geometry.move_flow(solve_level(levels[level], primal, options, false),
                                levels[level - 1][0]);
  }
  return solve_level(images, primal, options, true);
}

}  // namespace haliflow::reference
