// The fields of a placement, which formats.h describes.
#pragma once

#include "generators/superres/formats.h"
#include "generators/vocabulary.h"

namespace haliflow::superres {

/// In its steps.
inline Expr field_of(const Expr& placement, const Expr& index) {
  return Halide::cast<float>((placement >> Halide::cast<uint32_t>(index * kFieldBits)) &
                             kWeightSteps);
}

/// `share` is from 0 to 1.
inline Expr as_field(const Expr& share, int steps, int index) {
  return Halide::cast<int>(round(clamp(share, 0.0F, 1.0F) * steps)) << (index * kFieldBits);
}

}  // namespace haliflow::superres
