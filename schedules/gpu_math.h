#pragma once

#include "schedules/schedule.h"

namespace haliflow {

/// Gives each float square root, reciprocal, minimum, maximum and magnitude on the GPU one
/// instruction; the first two are then good to 2 ulp. Halide asks for correct rounding, which is a
/// subroutine, even in `fast_inverse`, and makes a minimum from a comparison and a select. Adding
/// the absolute difference of two uint32 to an int takes one instruction too.
void use_single_instruction_math(Schedule& schedule);

}  // namespace haliflow
