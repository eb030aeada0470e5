// What the kernels that make and read polynomial expansions must agree on.
#pragma once

#include "generators/farneback/sizes.h"
#include "generators/vocabulary.h"
#include "schedules/cpu_prefetch.h"
#include "schedules/schedule.h"

namespace haliflow {

/// A GPU gathers fastest from planes. A CPU has no fast gather, but loads all of a pixel's
/// coefficients at once if they lie together.
inline void lay_out_expansion(Halide::OutputImageParam expansion, const Schedule& schedule) {
  if (schedule.fixed("interleaved") == 0) {
    return;
  }
  const Expr pitch = aligned(expansion.dim(0).extent());
  expansion.dim(0).set_stride(kCoefficients).dim(1).set_stride(kCoefficients * pitch);
  expansion.dim(2).set_bounds(0, kCoefficients).set_stride(1);
}

struct EquationStages {
  std::vector<Halide::ImageParam> expansions;
  Expr width;
  /// Where each pixel lands.
  Func landing;
  /// Its coefficients combined with the second expansion's there, over (x, y, c).
  Func paired;
  /// A Tuple over (x, y).
  Func equations;
};

inline void lay_out_expansions(const EquationStages& stages, const Schedule& schedule) {
  for (const Halide::ImageParam& expansion : stages.expansions) {
    lay_out_expansion(expansion, schedule);
  }
}

/// For a row at a time: the landings as vectors of pixels, then the samples as vectors of
/// coefficients. `row` is a loop around at most `pixels` of `equations`; with their size fixed, the
/// rows need no registers for their addresses.
inline void sample_by_pixel(EquationStages& stages, const Halide::LoopLevel& row, int pixels,
                            Schedule& schedule) {
  constexpr int kVector = 8;
  lay_out_expansions(stages, schedule);
  stages.landing.compute_at(row)
      .bound_storage(x, pixels)
      .bound_extent(y, 1)
      .store_in(Halide::MemoryType::Stack)
      .vectorize(x, schedule.lanes(), Halide::TailStrategy::RoundUp);
  stages.paired.compute_at(row)
      .store_in(Halide::MemoryType::Stack)
      .bound(c, 0, kVector)
      .bound_storage(x, pixels)
      .bound_extent(y, 1)
      .reorder_storage(c, x, y)
      .reorder(c, x, y)
      .vectorize(c);
  prefetch_ahead_of_reads(stages.paired, stages.expansions, 2 * kCoefficients * stages.width,
                          schedule);
}

}  // namespace haliflow
