#include "src/array/rows.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "haliflow/error.h"

namespace haliflow::array {
namespace {

struct Footprint {
  std::intptr_t first = 0;
  std::ptrdiff_t bytes = 0;
};

/// Without the axes whose strides are multiples of `period`, if that is not 0.
inline Footprint footprint(const ImageView& view, std::ptrdiff_t period = 0) {
  Footprint found{reinterpret_cast<std::intptr_t>(view.data()), byte_count(view.type())};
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

}  // namespace

void check_overlap(const ImageView& out, const ImageView& input) {
  const Footprint written = footprint(out);
  const Footprint read = footprint(input);
  if (written.first + written.bytes <= read.first || read.first + read.bytes <= written.first ||
      is_same_memory(out, input)) {
    return;
  }
  if (!are_interleaved(out, input, std::abs(out.strides().row)) &&
      !are_interleaved(out, input, std::abs(out.strides().pixel))) {
    throw InvalidArgument(
        "the output overlaps another image of the call, but must be apart from it or the same");
  }
}

}  // namespace haliflow::array
