#include "src/batch_overlap.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "src/array/rows.h"
#include "src/rules.h"

namespace haliflow {
namespace {

std::intptr_t address_of(const ImageView& view) {
  return reinterpret_cast<std::intptr_t>(view.data());
}

/// No sample is this far from the first.
std::ptrdiff_t reach_of(const ImageView& view) {
  const auto [row, pixel, channel] = view.strides();
  return std::abs(row) * view.height() + std::abs(pixel) * view.width() +
         std::abs(channel) * channel_count(view.channels());
}

}  // namespace

void check_batches_apart(std::span<const MutableImageView> outputs,
                         std::span<const MutableImageView> others) {
  // In order of address, so that an output meets only its neighbours.
  std::vector<std::pair<std::intptr_t, std::size_t>> places;
  std::ptrdiff_t longest = 0;
  for (const MutableImageView& other : others) {
    places.emplace_back(address_of(other), places.size());
    longest = std::max(longest, reach_of(other));
  }
  std::ranges::sort(places);
  for (std::size_t item = 0; item < outputs.size(); ++item) {
    const std::intptr_t start = address_of(outputs[item]);
    const std::ptrdiff_t reach = longest + reach_of(outputs[item]);
    for (auto near = std::ranges::lower_bound(places, std::pair(start - reach, std::size_t{0}));
         near != places.end() && near->first <= start + reach; ++near) {
      require(near->first != start || near->second == item, "the output",
              "another image of the batch", "must be apart from it");
      array::check_overlap(outputs[item], others[near->second]);
    }
  }
}

}  // namespace haliflow
