#pragma once

#include <functional>
#include <vector>

#include "haliflow/tvl1.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"
#include "src/flow/method.h"
#include "src/ping_pong.h"

namespace haliflow {

/// A pair of images at falling sizes, each made from the one before, and the walk of a flow up
/// them.
class Pyramid {
 public:
  struct Shape {
    double step = 0;
    /// It includes the full size; 0 takes as many as fit.
    int max_levels = 0;
    int shortest_side = 0;
    Resampling resampling = Resampling::centred;
  };

  explicit Pyramid(const Shape& shape) : shape_(shape) {}

  void lay_out(runtime::Layout& layout, runtime::Size size);
  /// Level 0 has the full size.
  const runtime::Planes& images(int level) const { return levels_[level]; }
  void build(runtime::Queue& queue, Slots slots) const;

  /// Calls `refine` on each level, coarsest first, with `flow` at that level's size. It starts from
  /// zero or, if `seeded`, from its first two planes at full size.
  void coarse_to_fine(runtime::Queue& queue, PingPong& flow, bool seeded,
                      const std::function<void(int level)>& refine) const;

 private:
  int levels() const { return static_cast<int>(levels_.size()); }
  void move_flow(runtime::Queue& queue, const runtime::Planes& from, const runtime::Planes& to,
                 bool enlarges) const;

  Shape shape_;
  std::vector<runtime::Planes> levels_;
};

}  // namespace haliflow
