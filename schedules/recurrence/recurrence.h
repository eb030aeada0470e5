// Schedules that run several steps of a recurrence for each pass over memory.
#pragma once

#include "generators/recurrence.h"
#include "schedules/schedule.h"

namespace haliflow {

/// Tuning: fused_steps, patch_width, patch_height, max_threads.
void schedule_gpu(Recurrence& recurrence, Schedule& schedule);
/// Tuning: fused_steps, tile_width, tile_height.
void schedule_cpu(Recurrence& recurrence, Schedule& schedule);

}  // namespace haliflow
