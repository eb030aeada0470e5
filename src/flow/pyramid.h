#pragma once

#include <vector>

#include "haliflow/tvl1.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"

namespace haliflow {

/// A pair of images at falling sizes, and the way that flow moves between those sizes.
class Pyramid {
 public:
  /// `max_levels` includes the full size; 0 takes as many as fit.
  Pyramid(double step, int max_levels, Resampling resampling)
      : step_(step), max_levels_(max_levels), resampling_(resampling) {}

  void lay_out(runtime::Layout& layout, runtime::Size size);

  int levels() const { return static_cast<int>(levels_.size()); }
  /// Level 0 has the full size.
  const runtime::Planes& images(int level) const { return levels_[level]; }

  /// Makes each level from the one before.
  void build(runtime::Queue& queue) const;
  /// Both take flow to the adjacent level. Planes after u and v keep their values.
  void reduce_flow(runtime::Queue& queue, const runtime::Planes& from,
                   const runtime::Planes& to) const;
  void enlarge_flow(runtime::Queue& queue, const runtime::Planes& from,
                    const runtime::Planes& to) const;

 private:
  double step_;
  int max_levels_;
  Resampling resampling_;
  std::vector<runtime::Planes> levels_;
};

}  // namespace haliflow
