#pragma once

#include <cstddef>

#include "runtime/array.h"
#include "runtime/padding.h"

namespace haliflow::runtime {

/// Both are for positive numbers.
constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}
constexpr int round_up(int value, int multiple) {
  return divide_up(value, multiple) * multiple;
}

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// Planes of one size, in a solver's workspace. Their padding holds junk.
template <typename T>
struct PlanesOf {
  T* data = nullptr;
  Size size;
  int count = 0;

  int pitch() const { return round_up(size.width, kRowAlignment); }
  int plane_stride() const { return pitch() * (size.height + kSpareRows); }
  std::size_t bytes() const { return sizeof(T) * plane_stride() * count; }

  PlanesOf slice(int first, int slice_count = 1) const {
    // Planes that are only being measured have no memory.
    return {data == nullptr ? data : data + std::ptrdiff_t{first} * plane_stride(), size,
            slice_count};
  }
  /// The same memory, holding planes of a size that is no larger.
  PlanesOf resized(Size smaller) const { return {data, smaller, count}; }

  /// The same memory, holding each pixel's values side by side.
  Array interleaved() const {
    return {data,
            halide_type_of<T>(),
            3,
            {{{pitch(), count}, {size.height, count * pitch()}, {count, 1}}}};
  }

  operator Array() const {
    return {data,
            halide_type_of<T>(),
            3,
            {{{pitch(), 1}, {size.height, pitch()}, {count, plane_stride()}}}};
  }
};

using Planes = PlanesOf<float>;

}  // namespace haliflow::runtime
