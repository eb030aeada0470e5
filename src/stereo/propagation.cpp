#include "src/stereo/propagation.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>

#include "src/rules.h"
#include "src/stereo/kernel_sets.h"

namespace haliflow::stereo {
namespace {

using runtime::divide_up;
using runtime::round_up;
using runtime::Size;

int floor_log2(int value) {
  return std::bit_width(static_cast<unsigned>(value)) - 1;
}

int count_levels(const CsbpOptions& options, Size size) {
  const int shorter = floor_log2(std::min(size.width, size.height));
  // By default the coarsest level has at least 16 rows and columns.
  const int wanted = options.levels > 0 ? options.levels : std::min(shorter - 3, 7);
  return std::max(1, std::min({wanted, floor_log2(options.disparities), shorter + 1}));
}

/// A level's candidates are chosen in bands of rows that fit this, so that memory does not grow
/// with the disparities. Small images get enough for one band.
std::size_t band_budget(Size full_size) {
  const std::size_t plane = IntPlanes{nullptr, full_size, 1}.bytes();
  return std::max(6 * plane, std::min(16 * plane, std::size_t{32} << 20));
}

std::uint32_t index_mask(int candidates) {
  return std::bit_ceil(static_cast<std::uint32_t>(candidates)) - 1;
}

}  // namespace

Propagation::Propagation(runtime::Queue& queue, const CsbpOptions& options)
    : queue_(queue), options_(options) {
  // Four messages must add up within an int16. A single jump is then at least 1.
  constexpr double kLargestMessage = 8191;
  const double max_jump =
      std::min(options.max_disc_term, options.disc_single_jump * options.disparities);
  const double unit = std::ldexp(1.0, std::ilogb(kLargestMessage / max_jump));
  const auto in_units = [&](double cost) {
    return runtime::f32(options.messages == MessageType::int16 ? std::round(cost * unit)
                                                               : cost * unit);
  };
  single_jump_ = in_units(std::min(options.disc_single_jump, max_jump));
  max_jump_ = in_units(max_jump);
  cost_scale_ = runtime::f32(options.data_weight * unit / steps_per_cost(options));
}

void Propagation::lay_out(runtime::Layout& layout, Size size) {
  level_count_ = count_levels(options_, size);
  const halide_type_t type = options_.messages == MessageType::int16
                                 ? halide_type_of<std::int16_t>()
                                 : halide_type_of<float>();
  const bool interleaved =
      queue_.variant(level_kernels(options_.messages).sweep).traits.interleaved != 0;
  std::array<std::int64_t, 2> most_values = {};
  for (int i = 0; i < level_count_; ++i) {
    levels_[i] = {nullptr,
                  {divide_up(size.width, 1 << i), divide_up(size.height, 1 << i)},
                  std::min(options_.planes << i, options_.disparities),
                  type,
                  interleaved};
    most_values[i % 2] = std::max(most_values[i % 2], levels_[i].values());
  }
  if (std::ranges::max(most_values) > std::numeric_limits<int>::max()) {
    refuse("planes", options_.planes,
           "at " + std::to_string(size.width) + "x" + std::to_string(size.height) +
               " a level would then have more than 2^31 values");
  }
  for (int parity = 0; parity < 2; ++parity) {
    auto* const memory = layout.take<std::byte>(most_values[parity] * type.bytes());
    for (int i = parity; i < level_count_; i += 2) {
      levels_[i].data = memory;
    }
  }
}

void Propagation::lay_out_scratch(runtime::Layout& layout) {
  std::size_t bequest_bytes = 0;
  std::size_t band_bytes = band_budget(levels_[0].size);
  bands_ = nullptr;
  for (int i = 0; i < level_count_; ++i) {
    const Band band = band_of(i, 0, rows_per_band(i));
    band_bytes = std::max(band_bytes, band.costs.bytes() + band.keys.bytes());
    bequest_bytes = std::max(bequest_bytes, bequests_to(i).bytes());
  }
  bequests_ = layout.take<std::int32_t>(bequest_bytes / sizeof(std::int32_t));
  bands_ = layout.take<std::int32_t>(band_bytes / sizeof(std::int32_t));
}

int Propagation::candidates(int index) const {
  return is_coarsest(index) ? options_.disparities : levels_[index + 1].slots;
}

Propagation::Band Propagation::band_of(int index, int first_row, int rows) const {
  const Level& level = levels_[index];
  const IntPlanes both{bands_, {level.size.width, rows}};
  const int costs = round_up(candidates(index), is_coarsest(index) ? kDisparityRun : kSlotRun);
  const int keys = round_up(level.slots, rank_kernel(level.slots, is_coarsest(index)).places);
  return {both.slice(0, costs), both.slice(costs, keys), first_row};
}

int Propagation::rows_per_band(int index) const {
  const Band row = band_of(index, 0, 1);
  const std::size_t row_bytes =
      sizeof(std::int32_t) * row.costs.pitch() * (row.costs.count + row.keys.count);
  const int most = static_cast<int>(band_budget(levels_[0].size) / row_bytes) - runtime::kSpareRows;
  const int height = levels_[index].size.height;
  return divide_up(height, divide_up(height, std::max(most, 1)));
}

IntPlanes Propagation::bequests_to(int index) const {
  if (is_coarsest(index)) {
    return {bequests_, {1, 1}, 1};
  }
  const Level& parent = levels_[index + 1];
  return {bequests_, parent.size, parent.runs() * kSlotRun};
}

void Propagation::solve(const View& view, int last, const IntPlanes& labels) const {
  for (int index = level_count_ - 1; index >= last; --index) {
    start(view, index);
    for (int done = 0; done < options_.iterations; ++done) {
      sweep(index, done);
    }
  }
  decide(last, labels);
}

void Propagation::start(const View& view, int index) const {
  if (!is_coarsest(index)) {
    const Level& parent = levels_[index + 1];
    queue_.launch(level_kernels(options_.messages).bequeath, parent.fields(), parent.size.width,
                  options_.iterations, bequests_to(index));
  }
  const int height = levels_[index].size.height;
  const int rows = rows_per_band(index);
  for (int first_row = 0; first_row < height; first_row += rows) {
    const Band band = band_of(index, first_row, std::min(rows, height - first_row));
    match_blocks(view, index, band);
    rank(index, band);
    inherit(index, band);
  }
}

void Propagation::match_blocks(const View& view, int index, const Band& band) const {
  queue_.launch(match_kernel(options_.cost, index, is_coarsest(index)), view.own, view.other,
                view.own.size.width, 1 << index, view.shift, max_distance(options_), band.first_row,
                bequests_to(index), band.costs);
}

void Propagation::rank(int index, const Band& band) const {
  const auto [kernel, places] = rank_kernel(levels_[index].slots, is_coarsest(index));
  for (int first = 0; first < band.keys.count; first += places) {
    // Before the first key lies the last cost, which is not used as one.
    queue_.launch(kernel, band.costs, candidates(index), index_mask(candidates(index)),
                  options_.local_minima, cost_scale_, band.first_row, bequests_to(index), first > 0,
                  band.keys.slice(first - 1), band.keys.slice(first, places));
  }
}

void Propagation::inherit(int index, const Band& band) const {
  const LevelKernels kernels = level_kernels(options_.messages);
  const Level& level = levels_[index];
  const Level& parent = is_coarsest(index) ? level : levels_[index + 1];
  queue_.launch(is_coarsest(index) ? kernels.start : kernels.inherit, band.keys,
                index_mask(candidates(index)), level.slots, band.costs, cost_scale_,
                level.size.width, band.first_row, parent.fields(), options_.iterations,
                level.rows(band.first_row, band.keys.size.height).fields(0, kStartingFields));
}

void Propagation::sweep(int index, int sweeps_done) const {
  const Level& level = levels_[index];
  queue_.launch(level_kernels(options_.messages).sweep, level.fields(), level.size.width,
                sweeps_done, single_jump_, max_jump_,
                level.fields(sent_field(sweeps_done % 2), kDirections));
}

void Propagation::decide(int index, const IntPlanes& labels) const {
  const Level& level = levels_[index];
  queue_.launch(level_kernels(options_.messages).decide, level.fields(), level.size.width,
                options_.iterations, labels);
}

}  // namespace haliflow::stereo
