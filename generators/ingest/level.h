#pragma once

#include "generators/vocabulary.h"

namespace haliflow {

/// The gain that the caller stated, or if that is 0 the one that FindGain found.
inline Expr chosen_gain(const Expr& stated, const Expr& found) {
  return select(stated > 0, stated, found);
}

/// A sample times `gain`, with its magnitude held to `brightest`. One that is not finite is 0.
inline Expr level_of(const Expr& sample, const Expr& gain, const Expr& brightest) {
  Expr value = Halide::cast<float>(sample);
  if (sample.type().is_float()) {
    const Expr bits = Halide::reinterpret<int32_t>(sample);
    value = Halide::reinterpret<float>(select(magnitude_bits(sample) < kInfinityBits, bits, 0));
  }
  return clamp(value * gain, -brightest, brightest);
}

}  // namespace haliflow
