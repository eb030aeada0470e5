#pragma once

#include "haliflow/btvl1.h"
#include "runtime/workspace.h"
#include "src/ping_pong.h"
#include "src/superres/alignment.h"

namespace haliflow::superres {

/// Finds the estimate that best explains the evidence.
class Reconstruction {
 public:
  Reconstruction(runtime::Queue& queue, const BtvL1Options& options);

  /// For frames of `size`.
  void lay_out(runtime::Layout& layout, runtime::Size size, int channels);
  /// Returns the estimate, as generators/superres/formats.h describes it.
  runtime::Planes solve(const Evidence& evidence) const;

 private:
  void iterate(const Evidence& evidence, int first_channel, PingPong& estimate) const;
  void blur(const runtime::Planes& from, const runtime::Planes& between,
            const runtime::Planes& to) const;

  runtime::Queue& queue_;
  BtvL1Options options_;
  int prior_radius_;
  float data_pull_ = 0;
  float prior_pull_ = 0;
  float prior_slope_ = 0;
  /// They are independent, so large frames take one at a time, which stays in the cache. At scale 2
  /// the placements, which they share, are larger than the estimate.
  int channels_at_once_ = 0;
  /// From AssessCells.
  runtime::Planes assessment_;
  runtime::Planes estimate_;
  runtime::Planes spare_;
  runtime::Planes correction_;
  runtime::Planes blurred_;
};

}  // namespace haliflow::superres
