#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "haliflow/array_ops.h"

namespace haliflow::array {

/// The array operations' rules for callers' views. Each check throws InvalidArgument.
class Checker {
 public:
  explicit Checker(Device device) : device_(std::move(device)), location_(device_.location()) {}

  const Device& device() const { return device_; }
  Location location() const { return location_; }

  /// The image called `name` must be well formed, and on the device.
  void check(const ImageView& view, std::string_view name) const;
  /// And have the size of `like`, this type and this many channels.
  void check(const ImageView& view, std::string_view name, const ImageFormat& like, SampleType type,
             int channels) const;
  void check_like(const ImageView& view, std::string_view name, const ImageView& like) const;
  void check_mask(const Mask& mask, const ImageView& like) const;

  /// An output must also not overlap itself.
  void check_output(const MutableImageView& out, const ImageFormat& like, SampleType type,
                    int channels) const;
  /// Of any type. It may be the same as `like`, and must otherwise be apart from it.
  void check_output(const MutableImageView& out, const ImageView& like,
                    const Mask& mask = {}) const;

 private:
  Device device_;
  Location location_;
  /// Addresses that the driver has vouched for, so that a small call need not ask it again.
  mutable std::array<const void*, 251> reachable_ = {};
};

}  // namespace haliflow::array
