#pragma once

#include "haliflow/tvl1.h"
#include "runtime/queue.h"

namespace haliflow {

/// A number for each axis.
struct PerAxis {
  double x = 0;
  double y = 0;
};

PerAxis size_ratio(const runtime::Planes& numerator, const runtime::Planes& denominator);

/// Bilinear, with `ratio` source pixels for each new one. The first two planes are multiplied by
/// `gain`, as u and v need.
void resize(runtime::Queue& queue, const runtime::Planes& from, const runtime::Planes& to,
            Resampling resampling, PerAxis ratio, PerAxis gain);

}  // namespace haliflow
