// A track leads from each pixel of the base frame to another frame. Its planes are u, v, and the
// doubt: the sum over its steps of the squared distance by which the way back misses.
#pragma once

#include "generators/neighbours.h"
#include "generators/superres/survey.h"

namespace haliflow::superres {

/// Squared pixels.
inline constexpr float kMostDoubt = 0.25F * 0.25F;

/// The other frame's pixel that serves as the sample of cell (x, y), along one axis.
struct Landing {
  Landing(const Expr& from, const Expr& motion, const Expr& scale) {
    const Expr margin = Halide::cast<float>(scale / 2) / scale;
    const Expr whole = ceil(motion - margin);
    pixel = from + Halide::cast<int>(clamp(whole, -1e6F, 1e6F));
    shift = whole - motion;
    offset = shift + margin;
  }

  Expr pixel;
  /// From the base frame's pixel to the sample.
  Expr shift;
  /// From the corner of the cell to that of the sample, from 0 to 1.
  Expr offset;
};

}  // namespace haliflow::superres
