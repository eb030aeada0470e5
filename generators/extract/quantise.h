#pragma once

#include "generators/vocabulary.h"

namespace haliflow {

/// Rounded to nearest even, and clamped. It is computed as written, so that ties stay ties.
inline Expr nearest_byte(const Expr& value) {
  return Halide::cast<uint8_t>(clamp(round(strict_float(value)), 0, 255));
}

}  // namespace haliflow
