#pragma once

#include <cstddef>
#include <cstdint>

#include "generators/stereo/formats.h"
#include "runtime/planes.h"

namespace haliflow::stereo {

/// The candidates and messages of one level, as generators/stereo/formats.h describes them.
struct Level {
  std::byte* data = nullptr;
  runtime::Size size;
  int slots = 0;
  halide_type_t type;
  /// Whether the slots of a run are side by side.
  bool interleaved = false;

  int runs() const { return runtime::divide_up(slots, kSlotRun); }
  int pitch() const {
    return runtime::round_up(runtime::divide_up(size.width, 2), runtime::kRowAlignment);
  }
  int field_stride() const { return pitch() * kSlotRun; }
  std::int64_t row_stride() const { return std::int64_t{field_stride()} * kFields * runs(); }
  std::int64_t values() const { return row_stride() * size.height; }

  Level rows(int first, int count) const {
    Level band = *this;
    band.data += first * row_stride() * type.bytes();
    band.size.height = count;
    return band;
  }

  runtime::Array fields(int first = 0, int count = kFields) const {
    return {data + std::ptrdiff_t{first} * field_stride() * type.bytes(),
            type,
            5,
            {{{kSlotRun, interleaved ? 1 : pitch()},
              {pitch(), interleaved ? kSlotRun : 1},
              {size.height, static_cast<int>(row_stride())},
              {runs(), field_stride() * kFields},
              {count, field_stride()}}}};
  }
};

}  // namespace haliflow::stereo
