// From callers' images to the solvers' planes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "haliflow/image.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"
#include "src/device_port.h"

namespace haliflow {

/// Turns images of any type into a pair of grey planes, with white at 255. Either plane can be
/// replaced alone, and the result is as if both had been given together.
class GreyIngest {
 public:
  /// A `full_scale` of 0 is found from each pair.
  GreyIngest(const DevicePort& port, double full_scale)
      : queue_(port.queue()), full_scale_(full_scale), workspace_(port.make_workspace()) {}

  /// Whether the other image of a pair affects this one's grey levels.
  bool finds_scale_of(SampleType type) const { return type != SampleType::u8 && full_scale_ == 0; }

  /// Replaces each plane of `pair` for which there is an image. The images are on the device.
  void enqueue(const std::array<std::optional<ImageView>, 2>& images, const runtime::Planes& pair);

  std::size_t workspace_bytes() const { return workspace_.bytes(); }

 private:
  void keep_unscaled(const ImageView& image, int slot, runtime::Size size);
  void scale(const runtime::Planes& pair);

  runtime::Queue& queue_;
  double full_scale_;
  runtime::Workspace workspace_;
  std::array<SampleType, 2> types_ = {SampleType::u8, SampleType::u8};
  runtime::Planes unscaled_;
  std::array<runtime::Array, 2> magnitude_counts_;
  runtime::Array found_gain_;
};

}  // namespace haliflow
