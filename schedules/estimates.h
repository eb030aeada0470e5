#pragma once

#include <Halide.h>

namespace haliflow {

/// Tells Halide's autoschedulers to expect planes of 1920x1080.
void estimate_sizes(const Halide::Pipeline& pipeline);

}  // namespace haliflow
