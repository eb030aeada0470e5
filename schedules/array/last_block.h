#pragma once

#include <string>

#include "schedules/schedule.h"

namespace haliflow::array {

/// The name of the loop in which the second launch reads.
inline constexpr const char* kReceivingLoop = "receiving";

/// Joins a pipeline's two launches: the last block of the first goes on to do each block of the
/// second. That saves the host a launch, and the GPU 3 us. Their blocks must have one shape.
///
/// The first launch writes the doubles of `buffer`, and the second reads each exactly once. They
/// are all zero bits beforehand, which means "not yet", and the reader leaves them so. A 0
/// therefore arrives as -0. If the second launch has no blocks, `buffer` is an ordinary output.
void finish_in_last_block(Schedule& schedule, const std::string& buffer);

}  // namespace haliflow::array
