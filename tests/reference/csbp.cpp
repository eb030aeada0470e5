#include "tests/reference/csbp.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

#include "tests/reference/disparity.h"

namespace haliflow::reference {
namespace {

double all_heard(const BeliefPropagation::Slot& slot) {
  return std::accumulate(slot.heard.begin(), slot.heard.end(), 0.0);
}

double belief(const BeliefPropagation::Slot& slot) {
  return slot.cost + all_heard(slot);
}

}  // namespace

BeliefPropagation::BeliefPropagation(const CsbpOptions& options, Stack features, int shift)
    : options_(options), features_(std::move(features)), shift_(shift) {
  options_.max_disc_term =
      std::min(options.max_disc_term, options.disc_single_jump * options.disparities);
  unit_ = std::exp2(std::floor(std::log2(8191 / options_.max_disc_term)));
}

double BeliefPropagation::stored(double value) const {
  return options_.messages == MessageType::int16 ? std::clamp(std::rint(value), -32767.0, 32767.0)
                                                 : value;
}

int BeliefPropagation::block_cost(int x, int y, int side, int label) const {
  const Plane& own = features_[0];
  const int left = std::min(x * side, own.width() - side);
  int total = 0;
  for (int j = y * side; j < (y + 1) * side; ++j) {
    for (int i = left; i < left + side; ++i) {
      const int match = i + shift_ - label;
      total += own.contains(match, 0)
                   ? feature_distance(options_, own(i, j), features_[1](match, j))
                   : greatest_distance(options_);
    }
  }
  return total;
}

BeliefPropagation::Slots BeliefPropagation::choose(int x, int y, int level,
                                                   Slots candidates) const {
  const bool is_coarsest = pixels_.empty();
  const auto scale = static_cast<float>(options_.data_weight * unit_ /
                                        (options_.cost == MatchCost::census ? 1 : 8));
  for (Slot& slot : candidates) {
    slot.cost = block_cost(x, y, 1 << level, slot.label);
  }
  // Scores that differ only in the bits that an index needs count as equal.
  const std::uint32_t indices = std::bit_ceil(static_cast<std::uint32_t>(candidates.size()));
  std::multimap<std::pair<bool, std::uint32_t>, Slot> ranked;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const auto cost = static_cast<float>(candidates[i].cost);
    const bool is_minimum = (i == 0 || cost < candidates[i - 1].cost) &&
                            (i + 1 == candidates.size() || cost <= candidates[i + 1].cost);
    const float score = is_coarsest ? cost
                                    : std::rint(cost * scale) +
                                          static_cast<float>(std::rint(all_heard(candidates[i])));
    ranked.insert({{!(is_coarsest && options_.local_minima && is_minimum),
                    std::bit_cast<std::uint32_t>(score) / indices},
                   candidates[i]});
  }
  Slots chosen;
  for (auto [key, slot] : ranked) {
    slot.cost = stored(static_cast<float>(slot.cost - ranked.begin()->second.cost) * scale);
    for (double& message : slot.heard) {
      message = std::floor(message / 2);
    }
    chosen.push_back(slot);
  }
  chosen.resize(std::min(options_.planes << level, options_.disparities));
  return chosen;
}

void BeliefPropagation::start(int level) {
  Slots every_label(options_.disparities);
  for (int label = 0; label < options_.disparities; ++label) {
    every_label[label].label = label;
  }
  const auto reduced = [&](int side) { return ((side - 1) >> level) + 1; };
  const Plane shape(reduced(features_[0].width()), reduced(features_[0].height()));
  std::vector<Slots> children;
  for (int y = 0; y < shape.height(); ++y) {
    for (int x = 0; x < shape.width(); ++x) {
      children.push_back(choose(x, y, level, pixels_.empty() ? every_label : at(x / 2, y / 2)));
    }
  }
  shape_ = shape;
  pixels_ = children;
}

void BeliefPropagation::sweep(int colour) {
  const double most = stored(options_.max_disc_term * unit_);
  const double single = std::min(stored(options_.disc_single_jump * unit_), most);
  for (int i = 0; i < std::ssize(pixels_); ++i) {
    const int x = i % shape_.width();
    const int y = i / shape_.width();
    for (int to = 0; to < 4 && (x + y) % 2 == colour; ++to) {
      if (!shape_.contains(x + kStepX[to], y + kStepY[to])) {
        continue;
      }
      for (Slot& theirs : pixels_[i + kStepY[to] * shape_.width() + kStepX[to]]) {
        double least = INFINITY;
        double cheapest = INFINITY;
        for (const Slot& own : pixels_[i]) {
          const double unprompted = belief(own) - own.heard[to ^ 1];
          least = std::min(least, unprompted);
          cheapest = std::min(
              cheapest, unprompted + std::min(single * std::abs(own.label - theirs.label), most));
        }
        theirs.heard[to] = cheapest - least;
      }
    }
  }
}

Plane BeliefPropagation::labels() const {
  return shape_.map(
      [&](int x, int y) { return 16 * std::ranges::min(at(x, y), {}, belief).label; });
}

}  // namespace haliflow::reference
