#include "src/array/fold.h"

#include <algorithm>
#include <tuple>

#include "kernels/array_finish_extremes.h"
#include "kernels/array_finish_sums.h"
#include "src/array/rows.h"

namespace haliflow::array {
namespace {

using runtime::Array;
using runtime::divide_up;
using runtime::round_up;

/// See generators/array/fold.cpp.
struct Blocks {
  int width = 0;
  int height = 0;
  int goes_along = 0;
  int turns = 0;
};

/// The size of `count` things' parts, if they are all alike and at most `most`.
int even_part(int count, int most) {
  return divide_up(count, divide_up(count, most));
}

Blocks blocks_of_image(const Array& rows, const runtime::KernelTraits& traits, int bytes) {
  const int width = rows.axes[0].extent;
  const int height = rows.axes[1].extent;
  if (traits.steps == 0) {
    // Enough work to be worth a task, and few enough terms for a lane.
    constexpr int kElements = kFoldLanes * kMostTermsPerLane / 8;
    const int block_width = round_up(even_part(width, kElements), kFoldLanes);
    const int turns = even_part(height, kElements / block_width);
    return {block_width, turns, 0, turns};
  }
  // Enough blocks to fill a GPU, and few for the second launch.
  constexpr int kBlocks = 528;
  const int block_width = traits.steps * kFoldLanes;
  const int turns =
      round_up(divide_up(divide_up(width, block_width) * height, traits.rows * kBlocks),
               divide_up(4, bytes));
  return {block_width, turns * traits.rows, 0, turns};
}

/// Returns the partial results, over values and blocks.
template <typename Plan>
Array fold(Launcher& launcher, const FoldCall& call, bool may_join, const Plan& plan) {
  const ImageView first = launcher.in_rows(call.first);
  const ImageView second =
      is_same_memory(call.first, call.second) ? first : launcher.in_rows(call.second);
  const runtime::KernelTraits& traits = launcher.queue().variant(call.kernel).traits;
  // Blocks of a fixed width need rows.
  const bool joined = may_join && traits.steps == 0 && has_no_gaps(first) && has_no_gaps(second);
  const Array rows = as_rows(first, joined);
  const Blocks blocks = plan(rows, traits);
  const bool is_plain = call.channels == 1 && rows.axes[0].extent % 16 == 0 &&
                        is_aligned(first, joined) && is_aligned(second, joined);

  const int across = divide_up(rows.axes[0].extent, blocks.width);
  const int down = divide_up(rows.axes[1].extent, blocks.height);
  const int values = call.finds_extremes ? kPartialValues : kMostChannels;
  const void* partials = launcher.scratch(sizeof(double) * kPartialValues * across * down);
  std::apply(
      [&](auto... parameters) {
        launcher.queue().launch(
            call.kernel, parameters..., call.channels, is_plain, blocks.width, blocks.height,
            blocks.goes_along, blocks.turns, rows, as_rows(second, joined),
            Array{partials,
                  {},
                  3,
                  {{{values, 1}, {across, kPartialValues}, {down, across * kPartialValues}}}});
      },
      call.parameters);
  return {partials, {}, 2, {{{values, 1}, {across * down, kPartialValues}}}};
}

}  // namespace

void fold_whole(Launcher& launcher, const FoldCall& call, int finishing_flags,
                const MutableImageView& out) {
  const Array partials =
      fold(launcher, call, true, [&](const Array& rows, const runtime::KernelTraits& traits) {
        return blocks_of_image(rows, traits, byte_count(call.first.type()));
      });
  const auto stride =
      static_cast<int>(out.strides().pixel / static_cast<std::ptrdiff_t>(sizeof(double)));
  launcher.queue().launch(
      call.finds_extremes ? kernels::array_finish_extremes : kernels::array_finish_sums, partials,
      finishing_flags, call.first.width(), Array{out.data(), {}, 1, {{{out.width(), stride}}}});
}

ImageView fold_rows(Launcher& launcher, const FoldCall& call, bool takes_greatest) {
  const Array partials =
      fold(launcher, call, false, [](const Array& rows, const runtime::KernelTraits& traits) {
        const int width = round_up(rows.axes[0].extent, kFoldLanes);
        return Blocks{
            width, 1, 1,
            traits.steps == 0 ? 1 : divide_up(width, traits.steps * kFoldLanes * traits.rows)};
      });
  const ImageFormat format{1, call.first.height(), SampleType::f64, call.first.channels()};
  return {static_cast<const double*>(partials.data) + (takes_greatest ? kMostChannels : 0), format,
          Strides::interleaved(format, sizeof(double) * kPartialValues), call.first.location()};
}

void check_numbers(const Launcher& launcher, const ImageView& out, int count) {
  launcher.check(out, "the output", {count, 1}, SampleType::f64, 1);
}

}  // namespace haliflow::array
