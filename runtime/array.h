#pragma once

#include <HalideRuntime.h>

#include <array>

namespace haliflow::runtime {

/// A kernel's buffer argument, in the memory of the device that runs the kernel.
struct Array {
  static constexpr int kMaxRank = 5;

  struct Axis {
    int extent = 0;
    int stride = 0;  ///< in elements
  };

  template <typename T>
  static Array scalar(const T* value) {
    return {value, halide_type_of<T>(), 0, {}};
  }

  template <typename T>
  static Array vector(const T* values, int count) {
    return {values, halide_type_of<T>(), 1, {{{count, 1}}}};
  }

  const void* data = nullptr;
  halide_type_t type;
  int rank = 0;
  std::array<Axis, kMaxRank> axes;
};

}  // namespace haliflow::runtime
