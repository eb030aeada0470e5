#pragma once

#include <array>

#include "haliflow/image.h"
#include "runtime/workspace.h"
#include "src/device_port.h"

namespace haliflow {

/// What brings an image's white to 255. Kernels take `stated`, or `found` if that is 0.
struct Gain {
  float stated = 0;
  runtime::Array found;
};

/// The gains of a pair of images. Unless it is stated, the full scale of 16-bit and float images is
/// found on the device, from both images if they have one type.
class Gains {
 public:
  Gains(const DevicePort& port, double full_scale)
      : queue_(port.queue()), full_scale_(full_scale), workspace_(port.make_workspace()) {}

  void state_full_scale(double full_scale) { full_scale_ = full_scale; }
  bool finds_scale_of(SampleType type) const { return type != SampleType::u8 && full_scale_ == 0; }

  /// Replaces one of the pair. The image is on the device.
  void measure(const ImageView& image, int slot) { measure(image, image.type(), slot); }
  /// Call it after the last `measure`, and before a kernel reads a gain that is found.
  void find();
  Gain of(int slot) const;
  /// All three steps for an image without a partner, which holds samples of `original` type.
  Gain of_one(const ImageView& image, SampleType original);

  std::size_t workspace_bytes() const { return workspace_.bytes(); }

 private:
  runtime::Array counts(int slot) const;
  void measure(const ImageView& image, SampleType original, int slot);

  runtime::Queue& queue_;
  double full_scale_;
  runtime::Workspace workspace_;
  std::array<SampleType, 2> types_ = {SampleType::u8, SampleType::u8};
  std::int32_t* counts_ = nullptr;
  float* found_ = nullptr;
};

}  // namespace haliflow
