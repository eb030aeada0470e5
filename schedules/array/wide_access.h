#pragma once

#include "schedules/schedule.h"

namespace haliflow::array {

inline constexpr const char* kWideLoop = "wide_access";
inline constexpr const char* kGuardedLoop = "guarded_once";

/// Within each GPU loop called kWideLoop, joins the loads, and the stores, of adjacent elements of
/// an argument into ones of up to 16 bytes, and puts the loads first. Halide does that only for
/// 32-bit elements, and only for buffers that are always aligned.
///
/// The loop's body must be written out. A run of n adjacent bytes must start at a multiple of the
/// greatest common divisor of n and 16.
///
/// Within each kGuardedLoop, a thread whose guards all hold takes a copy without them, with its
/// loads first: a load cannot start before a branch or a store that it is behind.
void access_widely(Schedule& schedule);

}  // namespace haliflow::array
