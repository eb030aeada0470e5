#pragma once

#include "generators/vocabulary.h"

namespace haliflow {

/// A neighbour of (x, y). The edge repeats above and below, and a column outside gives the pixel's
/// own, which keeps vector loads whole.
inline Expr beside(const Halide::ImageParam& planes, const Expr& width, int right, int down,
                   const Expr& plane) {
  return select(x + right >= 0 && x + right < width, overread(planes, x + right, y + down, plane),
                overread(planes, x, y + down, plane));
}

}  // namespace haliflow
