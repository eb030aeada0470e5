#pragma once

#include <string>

#include "generators/recurrence.h"
#include "schedules/ir.h"
#include "schedules/recurrence/tile.h"

namespace haliflow {

/// The order of a patch's fields: each element of the state for each channel, the constants, and
/// last the number of steps.
struct PatchFields {
  explicit PatchFields(const Recurrence& recurrence)
      : channels(recurrence.channels),
        first_constant(recurrence.initial.outputs() * channels),
        steps(first_constant + recurrence.constants.outputs()) {}

  int channels;
  int first_constant;
  int steps;
};

/// Completes a kernel that loads each thread's patch into the Func `patch` and stores it again:
/// runs the recurrence's steps in between, and keeps the halo from storing.
ir::Stmt run_steps_in_place(const ir::Stmt& pipeline, const std::string& patch,
                            const Recurrence& recurrence, const Tile& tile);

}  // namespace haliflow
