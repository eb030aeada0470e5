#pragma once

#include "generators/superres/formats.h"
#include "generators/vocabulary.h"

namespace haliflow::superres {

/// Reads an estimate around the pixel that (x, y, c) stands for.
struct Phases {
  /// The edge repeats above and below. Junk unless `has(right)`.
  Expr at(const Expr& right, const Expr& down) const {
    const Expr plane = c + right - cells_to(right) * scale;
    return overread(planes, column(right), y + down,
                    unsafe_promise_clamped(plane, 0, planes.channels() - 1));
  }
  Expr has(const Expr& right) const {
    return Halide::cast<uint32_t>(column(right)) < Halide::cast<uint32_t>(cells);
  }
  Expr column(const Expr& right) const { return x + cells_to(right); }
  /// By one reciprocal for all neighbours, since a GPU has no instruction that divides integers.
  Expr cells_to(const Expr& right) const {
    const auto divided = [&](const Expr& small) {
      return ((2 * small + 1) * (32768 / scale)) >> 16;
    };
    return divided(c + right) - divided(c);
  }

  Halide::ImageParam planes;
  /// In a row.
  Expr cells;
  Expr scale;
};

}  // namespace haliflow::superres
