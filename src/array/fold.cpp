#include "src/array/fold.h"

#include <tuple>

#include "src/array/rows.h"
#include "src/overlap.h"

namespace haliflow::array {
namespace {

using runtime::Array;
using runtime::divide_up;
using runtime::KernelTraits;
using runtime::round_up;

/// See generators/array/fold.cpp.
struct Blocks {
  int width = 0;
  int height = 0;
  bool goes_along = true;
  int turns = 0;
};

/// The size of `count` things' parts, if they are all alike and at most `most`.
int even_part(int count, int most) {
  return count <= most ? count : divide_up(count, divide_up(count, most));
}

/// `bytes` are read for each element.
Blocks blocks_of_image(int width, int height, const KernelTraits& traits, int bytes) {
  const int stretch = traits.steps * kFoldLanes;
  if (traits.rows == 1) {
    // Enough work to be worth a task, and few enough terms for a lane.
    constexpr int kElements = kFoldLanes * kMostTermsPerLane / 8;
    const int turns = divide_up(even_part(width, kElements), stretch);
    return {turns * stretch, even_part(height, kElements / (turns * stretch)), true, turns};
  }
  // Two or three for each multiprocessor of an H100: narrow samples take more arithmetic. The last
  // block has a lane for each.
  const int blocks = bytes == 1 ? 384 : 264;
  const int turns = round_up(divide_up(divide_up(width, stretch) * height, traits.rows * blocks),
                             turns_at_once(traits.rows, bytes));
  return height == 1 ? Blocks{turns * traits.rows * stretch, 1, true, turns}
                     : Blocks{stretch, turns * traits.rows, false, turns};
}

Blocks block_for_each_row(int width, const KernelTraits& traits) {
  return {width, 1, true, divide_up(width, traits.steps * kFoldLanes * traits.rows)};
}

int fields_of(const FoldCall& call) {
  return call.finds_extremes ? kExtremeFields : 1;
}

/// Without any `values`, each row is a block. Returns the blocks' results.
const double* fold(Launcher& launcher, const FoldCall& call, const Array& values) {
  const bool is_whole = values.axes[0].extent > 0;
  const ImageView first = launcher.in_rows(call.first);
  const bool reads_two = !is_same_memory(call.first, call.second);
  const ImageView second = reads_two ? launcher.in_rows(call.second) : first;
  const bool joined = is_whole && has_no_gaps(first) && has_no_gaps(second);
  const Array rows = as_rows(first, joined);
  const int width = rows.axes[0].extent;
  const int height = rows.axes[1].extent;
  const bool is_plain = call.channels == 1 && width % 16 == 0 && is_aligned(first, joined) &&
                        is_aligned(second, joined);

  const KernelTraits traits = launcher.queue().variant(call.kernel).traits;
  const int bytes_read = byte_count(first.type()) * (reads_two ? 2 : 1);
  const Blocks blocks = is_whole ? blocks_of_image(width, height, traits, bytes_read)
                                 : block_for_each_row(width, traits);
  const int across = divide_up(width, blocks.width);
  const int count = across * divide_up(height, blocks.height);
  const int fields = fields_of(call);
  const std::size_t bytes = sizeof(double) * fields * call.channels * count;
  const void* partials = is_whole ? launcher.slots(bytes) : launcher.scratch(bytes);
  std::apply(
      [&](auto... parameters) {
        launcher.queue().launch(
            call.kernel, parameters..., call.channels, is_plain, across, blocks.width,
            blocks.height, blocks.goes_along, blocks.turns, first.width(), call.takes_root, rows,
            as_rows(second, joined),
            Array{partials,
                  {},
                  3,
                  {{{fields, 1}, {call.channels, fields}, {count, fields * call.channels}}}},
            values);
      },
      call.parameters);
  return static_cast<const double*>(partials);
}

}  // namespace

void fold_whole(Launcher& launcher, const FoldCall& call, const MutableImageView& out) {
  const auto stride =
      static_cast<int>(out.strides().pixel / static_cast<std::ptrdiff_t>(sizeof(double)));
  fold(launcher, call, {out.data(), {}, 1, {{{out.width(), stride}}}});
}

ImageView fold_rows(Launcher& launcher, const FoldCall& call, bool takes_greatest) {
  const double* partials = fold(launcher, call, {nullptr, {}, 1, {}});
  const auto channel = static_cast<std::ptrdiff_t>(sizeof(double) * fields_of(call));
  return {partials + (takes_greatest ? kExtremeFields / 2 : 0),
          {1, call.first.height(), SampleType::f64, call.first.channels()},
          {channel * call.channels, channel * call.channels, channel},
          call.first.location()};
}

void check_numbers(const Launcher& launcher, const MutableImageView& out, int count) {
  launcher.check_output(out, {count, 1}, SampleType::f64, 1);
}

}  // namespace haliflow::array
