#pragma once

#include <cstdint>
#include <optional>

#include "haliflow/btvl1.h"
#include "runtime/workspace.h"

namespace haliflow::superres {

/// The latest frames of a clip, unscaled, and the flows between neighbours.
class FrameWindow {
 public:
  FrameWindow(Device device, const BtvL1Options& options);

  /// For a new clip.
  void lay_out(runtime::Layout& layout, const ImageFormat& format);
  /// Replaces the oldest frame. The image is on the device.
  void store(runtime::Queue& queue, std::int64_t index, const ImageView& image,
             const Stream& stream);

  runtime::Planes frame(std::int64_t index) const;
  /// With the clip's channels, as floats.
  ImageView view(std::int64_t index) const;
  /// From a frame to the one before or after it.
  runtime::Planes flow(std::int64_t from, std::int64_t to) const;

  std::size_t flow_solver_bytes() const { return solver_ ? solver_->workspace_bytes() : 0; }

 private:
  void prepare_solver();

  Device device_;
  BtvL1Options options_;
  ImageFormat format_;
  std::optional<FlowSolver> solver_;
  double solver_full_scale_ = 0;
  runtime::Planes frames_;
  runtime::Planes flows_;
};

}  // namespace haliflow::superres
