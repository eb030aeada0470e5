#pragma once

#include "generators/superres/formats.h"
#include "generators/vocabulary.h"

namespace haliflow::superres {

/// Reads an estimate around the pixel that (x, y, c) stands for.
struct Phases {
  /// The edge repeats above and below. Junk unless `has(right)`.
  Expr at(const Expr& right, const Expr& down) const {
    const Expr plane = c - c % scale + (c % scale + right) % scale;
    return overread(planes, column(right), y + down,
                    unsafe_promise_clamped(plane, 0, planes.channels() - 1));
  }
  Expr has(const Expr& right) const {
    return Halide::cast<uint32_t>(column(right)) < Halide::cast<uint32_t>(cells);
  }
  Expr column(const Expr& right) const { return x + (c % scale + right) / scale; }

  Halide::ImageParam planes;
  /// In a row.
  Expr cells;
  Expr scale;
};

}  // namespace haliflow::superres
