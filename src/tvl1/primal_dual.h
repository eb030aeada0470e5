#pragma once

#include "haliflow/tvl1.h"
#include "runtime/queue.h"
#include "src/ping_pong.h"

namespace haliflow {

/// What TV-L1's iterations work on. Each member but `terms` has a plane for each unknown.
struct TvL1State {
  runtime::Planes terms;
  /// u, v, and illumination if there is any.
  PingPong primal;
  PingPong dual_x;
  PingPong dual_y;
};

/// Queues the iterations of one warp, with early stopping. `resets_duals` starts a level.
void iterate_primal_dual(runtime::Queue& queue, const TvL1Options& options, TvL1State& state,
                         bool resets_duals);

}  // namespace haliflow
