#include "src/array/table.h"

#include <array>
#include <cstdint>
#include <type_traits>

#include "generators/array/formats.h"
#include "kernels/array_includes.h"
#include "src/sample_types.h"

namespace haliflow::array {
namespace {

/// These hold each kernel to the arguments with which it is called.
namespace generator {

template <typename Function>
constexpr const void* having(const runtime::Kernel<Function>& kernel) {
  return &kernel;
}

constexpr auto map = having<MapFunction>;
constexpr auto fold = having<FoldFunction>;
constexpr auto fold_columns = having<FoldColumnsFunction>;
constexpr auto smooth = having<SmoothFunction>;
constexpr auto resize = having<ResizeFunction>;
constexpr auto move = having<MoveFunction>;
template <typename... Planes>
constexpr const void* split(const runtime::Kernel<SplitFunction<Planes...>>& kernel) {
  return &kernel;
}

}  // namespace generator

#define HALIFLOW_ROW(source, operation, from, to, channels, name)            \
  TableRow{Operation::operation, SampleType::from, SampleType::to, channels, \
           generator::source(kernels::name)},
constexpr auto kRows = std::to_array({HALIFLOW_ARRAY_KERNELS(HALIFLOW_ROW)});
#undef HALIFLOW_ROW

constexpr int place_of(Operation operation, SampleType from, SampleType to, int channels) {
  const int types = static_cast<int>(from) * kSampleTypeCount + static_cast<int>(to);
  return (static_cast<int>(operation) * kSampleTypeCount * kSampleTypeCount + types) *
             kMostChannels +
         channels - 1;
}

/// One more than the index of each row.
constexpr auto kRowAt = [] {
  std::array<std::int16_t, place_of(Operation::count, {}, {}, 1)> rows = {};
  std::int16_t count = 0;
  for (const TableRow& row : kRows) {
    rows[place_of(row.operation, row.from, row.to, row.channels)] = ++count;
  }
  return rows;
}();

}  // namespace

std::span<const TableRow> kernel_table() {
  return kRows;
}

const TableRow* find_row(Operation operation, SampleType from, SampleType to, int channels) {
  const int row = kRowAt[place_of(operation, from, to, channels)];
  return row == 0 ? nullptr : &kRows[row - 1];
}

SampleType of_same_size(SampleType type) {
  using enum SampleType;
  const int bytes = byte_count(type);
  return bytes == 1 ? u8 : bytes == 2 ? u16 : bytes == 4 ? s32 : f64;
}

}  // namespace haliflow::array
