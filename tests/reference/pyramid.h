#pragma once

#include <cmath>
#include <utility>

#include "tests/reference/resampling.h"

namespace haliflow::reference {

struct Pyramid {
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

  std::vector<Stack> build(const Stack& images) const {
    std::vector<Stack> levels = {images};
    while (std::ssize(levels) != max_levels) {
      const Stack& last = levels.back();
      const auto width = static_cast<int>(std::nearbyint(last[0].width() * step));
      const auto height = static_cast<int>(std::nearbyint(last[0].height() * step));
      if (std::min(width, height) < shortest_side) {
        break;
      }
      levels.push_back(centred
                           ? Stack{reduce(last[0], width, height), reduce(last[1], width, height)}
                           : resample(last, Plane(width, height), {1 / step, 1 / step}, {1, 1}));
    }
    return levels;
  }

  /// `refine(images, start, is_finest)` solves one level. `seed` is empty, or u and v.
  template <typename Refine>
  Stack coarse_to_fine(const Stack& images, const Stack& seed, int unknowns,
                       const Refine& refine) const {
    const std::vector<Stack> levels = build(images);
    Stack flow = seed;
    for (std::size_t level = 1; level < levels.size() && !seed.empty(); ++level) {
      flow = move_flow(flow, levels[level][0]);
    }
    flow.resize(unknowns, Plane(levels.back()[0].width(), levels.back()[0].height()));
    for (std::size_t level = levels.size() - 1; level > 0; --level) {
      flow = move_flow(refine(levels[level], flow, false), levels[level - 1][0]);
    }
    return refine(images, flow, true);
  }

  bool centred = true;
  double step = 0;
  int max_levels = 0;
  int shortest_side = 0;
};

}  // namespace haliflow::reference
