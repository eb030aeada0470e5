// The stages after belief propagation. Labels count in steps of kStepsPerPixel, from the least
// disparity. Each stage writes its last argument.
#pragma once

#include "haliflow/csbp.h"
#include "runtime/queue.h"
#include "src/stereo/features.h"

namespace haliflow::stereo {

struct Refinement {
  /// `fits` is two planes of scratch.
  void find_fractions(const IntPlanes& labels, const IntPlanes& features, const IntPlanes& fits,
                      const IntPlanes& refined) const;
  /// 1 for a pixel that fails, otherwise 0. The right view's labels are those of its `level`.
  void cross_check(const IntPlanes& labels, const IntPlanes& right_labels, int level,
                   const IntPlanes& failures) const;
  void fill(const IntPlanes& labels, const IntPlanes& failures, const IntPlanes& filled) const;
  void take_median(const IntPlanes& labels, const IntPlanes& failures, const IntPlanes& grey,
                   const IntPlanes& filtered) const;

  runtime::Queue& queue;
  const CsbpOptions& options;
};

}  // namespace haliflow::stereo
