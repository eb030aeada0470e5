#pragma once

#include <cstddef>

#include "runtime/array.h"
#include "runtime/padding.h"

namespace haliflow::runtime {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// Float planes of one size, in a solver's workspace. Their padding holds junk.
struct Planes {
  float* data = nullptr;
  Size size;
  int count = 0;

  int pitch() const { return (size.width + kRowAlignment - 1) / kRowAlignment * kRowAlignment; }
  int plane_stride() const { return pitch() * (size.height + kSpareRows); }
  std::size_t bytes() const { return sizeof(float) * plane_stride() * count; }

  Planes slice(int first, int slice_count = 1) const {
    return {data + std::ptrdiff_t{first} * plane_stride(), size, slice_count};
  }
  /// The same memory, holding planes of a size that is no larger.
  Planes resized(Size smaller) const { return {data, smaller, count}; }

  /// The same memory, holding each pixel's values side by side.
  Array interleaved() const {
    return {data,
            halide_type_of<float>(),
            3,
            {{{pitch(), count}, {size.height, count * pitch()}, {count, 1}}}};
  }

  operator Array() const {
    return {data,
            halide_type_of<float>(),
            3,
            {{{pitch(), 1}, {size.height, pitch()}, {count, plane_stride()}}}};
  }
};

}  // namespace haliflow::runtime
