// From callers' images to the solvers' planes.
#pragma once

#include <array>
#include <optional>

#include "haliflow/image.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"
#include "src/device_port.h"
#include "src/ingest/gains.h"

namespace haliflow {

/// Turns images of any type into a pair of grey planes, with white at 255. Either plane can be
/// replaced alone, and the result is as if both had been given together.
class GreyIngest {
 public:
  /// A `full_scale` of 0 is found from each pair.
  GreyIngest(const DevicePort& port, double full_scale)
      : queue_(port.queue()), gains_(port, full_scale), workspace_(port.make_workspace()) {}

  /// For the images that are enqueued from now on.
  void state_full_scale(double full_scale) { gains_.state_full_scale(full_scale); }

  /// Whether the other image of a pair affects this one's grey levels.
  bool finds_scale_of(SampleType type) const { return gains_.finds_scale_of(type); }

  /// Replaces each plane of `pair` for which there is an image. The images are on the device.
  void enqueue(const std::array<std::optional<ImageView>, 2>& images, const runtime::Planes& pair);

  std::size_t workspace_bytes() const { return workspace_.bytes() + gains_.workspace_bytes(); }

 private:
  runtime::Queue& queue_;
  Gains gains_;
  runtime::Workspace workspace_;
  /// An image whose scale is found waits here for the other of its pair.
  runtime::Planes unscaled_;
};

}  // namespace haliflow
