#pragma once

#include <string>
#include <vector>

#include "schedules/schedule.h"

namespace haliflow {

/// Each store to `func` first prefetches, `distance` elements past its last read of each buffer.
/// Halide's own directive cannot follow a read whose place depends on data. The distance may use
/// only scalar inputs.
void prefetch_ahead_of_reads(const Halide::Func& func,
                             const std::vector<Halide::ImageParam>& buffers,
                             const Halide::Expr& distance, Schedule& schedule);

/// Each vector load of `buffer` prefetches `distance` elements further on. This is for kernels that
/// read more streams than the hardware follows.
void prefetch_ahead_of_each_read(const Halide::ImageParam& buffer, const Halide::Expr& distance,
                                 Schedule& schedule);

}  // namespace haliflow
