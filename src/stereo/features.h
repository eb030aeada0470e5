#pragma once

#include <array>
#include <cstdint>

#include "haliflow/csbp.h"
#include "runtime/workspace.h"
#include "src/ingest/gains.h"

namespace haliflow::stereo {

using IntPlanes = runtime::PlanesOf<std::int32_t>;

/// What the matcher compares. Plane 0 is the left image's, and plane 1 the right's.
class Features {
 public:
  explicit Features(const CsbpOptions& options) : options_(options) {}

  void lay_out(runtime::Layout& layout, runtime::Size size);
  /// The images are on the device.
  void read(runtime::Queue& queue, Gains& gains, const std::array<ImageView, 2>& images) const;
  /// Queues the rest of the work, which reads only the workspace.
  void derive(runtime::Queue& queue) const;

  const IntPlanes& planes() const { return planes_; }
  /// Only if there is a median filter.
  IntPlanes left_grey() const { return greys_.slice(0); }

 private:
  CsbpOptions options_;
  IntPlanes planes_;
  IntPlanes greys_;
};

/// The distances between features that make one unit of `max_data_term`.
int steps_per_cost(const CsbpOptions& options);
int max_distance(const CsbpOptions& options);

}  // namespace haliflow::stereo
