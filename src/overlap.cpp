#include "src/overlap.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "src/rules.h"

namespace haliflow {
namespace {

std::intptr_t address_of(const ImageView& view) {
  return reinterpret_cast<std::intptr_t>(view.data());
}

struct Footprint {
  std::intptr_t first = 0;
  std::ptrdiff_t bytes = 0;
};

/// Without the axes whose strides are multiples of `period`, if that is not 0.
inline Footprint footprint(const ImageView& view, std::ptrdiff_t period = 0) {
  Footprint found{address_of(view), byte_count(view.type())};
  const auto add_axis = [&](std::ptrdiff_t stride, int extent) {
    if (period == 0 || stride % period != 0) {
      found.first += std::min<std::ptrdiff_t>(0, stride * (extent - 1));
      found.bytes += std::abs(stride * (extent - 1));
    }
  };
  add_axis(view.strides().row, view.height());
  add_axis(view.strides().pixel, view.width());
  add_axis(view.strides().channel, channel_count(view.channels()));
  return found;
}

/// As two crops beside each other are, or two channels of one image.
bool are_interleaved(const ImageView& a, const ImageView& b, std::ptrdiff_t period) {
  if (period == 0) {
    return false;
  }
  const Footprint first = footprint(a, period);
  const Footprint second = footprint(b, period);
  const std::ptrdiff_t gap = ((second.first - first.first) % period + period) % period;
  return gap >= first.bytes && gap + second.bytes <= period;
}

/// No sample is this far from the first.
std::ptrdiff_t reach_of(const ImageView& view) {
  const auto [row, pixel, channel] = view.strides();
  return std::abs(row) * view.height() + std::abs(pixel) * view.width() +
         std::abs(channel) * channel_count(view.channels());
}

bool are_apart(const ImageView& out, const ImageView& other) {
  const Footprint written = footprint(out);
  const Footprint read = footprint(other);
  return written.first + written.bytes <= read.first || read.first + read.bytes <= written.first ||
         are_interleaved(out, other, std::abs(out.strides().row)) ||
         are_interleaved(out, other, std::abs(out.strides().pixel));
}

}  // namespace

void check_apart(const ImageView& out, std::string_view name, const ImageView& other,
                 std::string_view other_name) {
  if (!are_apart(out, other)) {
    throw InvalidArgument(std::string(name) + " overlaps " + std::string(other_name) +
                          ", but must be apart from it");
  }
}

void check_overlap(const ImageView& out, const ImageView& input) {
  if (!is_same_memory(out, input) && !are_apart(out, input)) {
    throw InvalidArgument(
        "the output overlaps another image of the call, but must be apart from it or the same");
  }
}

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
      check_overlap(outputs[item], others[near->second]);
    }
  }
}

}  // namespace haliflow
