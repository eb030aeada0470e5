#pragma once

#include "schedules/schedule.h"

namespace haliflow::array {

/// On a GPU, keeps ptxas from fusing a strict product with the sum that uses it, which Halide
/// allows, and takes the distance of narrow integers in one instruction where LLVM needs seven.
void choose_instructions(Schedule& schedule);

}  // namespace haliflow::array
