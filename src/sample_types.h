#pragma once

#include <cstdint>

#include "haliflow/image.h"

namespace haliflow {

inline constexpr int kSampleTypeCount = 7;

/// Calls `visit` with a value of the C++ type that `type` names.
template <typename Visit>
auto with_sample_type(SampleType type, const Visit& visit) {
  switch (type) {
    case SampleType::u8:
      return visit(std::uint8_t{});
    case SampleType::s8:
      return visit(std::int8_t{});
    case SampleType::u16:
      return visit(std::uint16_t{});
    case SampleType::s16:
      return visit(std::int16_t{});
    case SampleType::s32:
      return visit(std::int32_t{});
    case SampleType::f32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

/// Of the three types that the solvers take.
template <typename T>
const T& by_type(SampleType type, const T& u8, const T& u16, const T& f32) {
  return type == SampleType::u8 ? u8 : type == SampleType::u16 ? u16 : f32;
}

constexpr bool is_float(SampleType type) {
  return type == SampleType::f32 || type == SampleType::f64;
}

}  // namespace haliflow
