#pragma once

#include <array>
#include <utility>

#include "haliflow/tvl1.h"
#include "runtime/queue.h"

namespace haliflow {

/// Two sets of planes, of which a kernel reads the current one and writes the spare.
class PingPong {
 public:
  PingPong() = default;
  PingPong(const runtime::Planes& current, const runtime::Planes& spare)
      : current_(current), spare_(spare) {}

  const runtime::Planes& current() const { return current_; }
  /// Makes the spare current, at `size`. Returns the planes to read, then those to write.
  std::array<runtime::Planes, 2> turn(runtime::Size size) {
    std::swap(current_, spare_);
    current_ = current_.resized(size);
    return {spare_, current_};
  }
  std::array<runtime::Planes, 2> turn() { return turn(current_.size); }

 private:
  runtime::Planes current_;
  runtime::Planes spare_;
};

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
