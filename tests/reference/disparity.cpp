#include "tests/reference/disparity.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>

namespace haliflow::reference {
namespace {

constexpr std::array kWeights = {0.299, 0.587, 0.114};
constexpr std::array<std::int64_t, 4> kChannelUnits = {1, 1L << 11, 1L << 23, 1L << 32};

std::uint32_t bits_of(double feature) {
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(feature));
}

double beside(const Plane& plane, int x, int y, int right, int down) {
  return plane(plane.contains(x + right, y) ? x + right : x, y + down);
}

}  // namespace

Plane quantised(const Stack& rgb, bool keeps_colour) {
  return rgb[0].map([&](int x, int y) {
    std::int64_t total = 0;
    for (int c = 0; c < 3; ++c) {
      const std::int64_t middle = kChannelUnits[c + 1] / kChannelUnits[c] / 2;
      const double level = kWeights[c] * rgb[c](x, y);
      total += keeps_colour ? (std::lrint(8 * level) + middle) * kChannelUnits[c]
                            : std::lrint(128 * level);
    }
    return static_cast<std::int32_t>(total);
  });
}

Plane smoothed(const Plane& grey) {
  return grey.map([&](int x, int y) {
    double total = 0;
    for (int tap = 0; tap < 9; ++tap) {
      total += (tap % 3 == 1 ? 4 : 1) * (tap / 3 == 1 ? 4 : 1) *
               beside(grey, x, y, tap % 3 - 1, tap / 3 - 1);
    }
    return std::floor(total / 36);
  });
}

Plane census(const Plane& grey) {
  return grey.map([&](int x, int y) {
    const auto at = [&](int i, int j) { return beside(grey, x, y, i, j); };
    std::uint32_t word = 0;
    int place = 0;
    for (int tap = 0; tap < 25; ++tap) {
      if (tap != 12) {
        word |= (at(tap % 5 - 2, tap / 5 - 2) > at(0, 0) ? 1U : 0U) << place++;
      }
    }
    const double sobel =
        at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    for (const int threshold : {-6144, -2560, -1024, -320, 320, 1024, 2560, 6144}) {
      word |= (sobel > threshold ? 1U : 0U) << place++;
    }
    return static_cast<std::int32_t>(word);
  });
}

int greatest_distance(const CsbpOptions& options) {
  return static_cast<int>(
      std::lround(options.max_data_term * (options.cost == MatchCost::census ? 1 : 8)));
}

int feature_distance(const CsbpOptions& options, double first, double second) {
  std::int64_t distance = 0;
  if (options.cost == MatchCost::census) {
    distance = std::popcount(bits_of(first) ^ bits_of(second));
  } else {
    for (int c = 0; c < 3; ++c) {
      distance += std::abs(bits_of(first) % kChannelUnits[c + 1] / kChannelUnits[c] -
                           bits_of(second) % kChannelUnits[c + 1] / kChannelUnits[c]);
    }
  }
  return std::min(static_cast<int>(distance), greatest_distance(options));
}

Plane with_fractions(const Plane& labels, const Stack& features, const CsbpOptions& options) {
  return labels.map([&](int x, int y) {
    double pull = 0;
    double total = 4;
    for (int tap = 0; tap < 25; ++tap) {
      const int i = x + tap % 5 - 2;
      const int j = y + tap / 5 - 2;
      const int match = i - options.min_disparity - static_cast<int>(labels(i, j)) / 16;
      if (!labels.contains(i, j) || std::abs(labels(i, j) - labels(x, y)) > 16 || match < 1 ||
          match > labels.width() - 2) {
        continue;
      }
      const auto distance = [&](int more) {
        return feature_distance(options, features[0](i, j), features[1](match - more, j));
      };
      const int weight = std::max(1, 2 * (std::max(distance(-1), distance(1)) - distance(0)));
      pull += weight * (labels(i, j) - labels(x, y)) +
              16 * std::clamp(distance(-1) - distance(1), -weight, weight);
      total += weight;
    }
    return std::clamp(labels(x, y) + std::floor(pull / total + 0.5), 0.0,
                      16.0 * (options.disparities - 1));
  });
}

Plane check_failures(const Plane& labels, const Plane& right_labels, int right_level,
                     const CsbpOptions& options) {
  return labels.map([&](int x, int y) {
    const int label = static_cast<int>(labels(x, y)) / 16;
    const int match = x - options.min_disparity - label;
    const double theirs =
        options.disparities - 1 - right_labels(match >> right_level, y >> right_level) / 16;
    return labels.contains(match, y) && std::abs(theirs - label) <= 1 ? 0 : 1;
  });
}

Plane filled(const Plane& labels, const Plane& failures) {
  return labels.map([&](int x, int y) {
    std::vector<double> nearest;
    for (const int step : {-1, 1}) {
      int column = x;
      while (labels.contains(column, y) && failures(column, y) != 0) {
        column += step;
      }
      if (labels.contains(column, y)) {
        nearest.push_back(labels(column, y));
      }
    }
    return nearest.empty() ? labels(x, y) : std::ranges::min(nearest);
  });
}

Plane guided_median(const Plane& labels, const Plane& failures, const Plane& grey, int spacing) {
  return labels.map([&](int x, int y) {
    std::map<double, double> weights;
    double total = 0;
    for (int tap = 0; tap < 9; ++tap) {
      const int i = x + (tap % 3 - 1) * spacing;
      const int j = y + (tap / 3 - 1) * spacing;
      const double halvings =
          std::min(std::floor(std::abs(grey(i, j) - grey(x, y)) / 1024), 6.0) + 2 * failures(i, j);
      const double weight = labels.contains(i, j) ? std::exp2(-halvings) : 0;
      weights[labels(i, j)] += weight;
      total += weight;
    }
    auto median = weights.begin();
    double below = median->second;
    while (below < total / 2) {
      below += (++median)->second;
    }
    return median->first;
  });
}

}  // namespace haliflow::reference
