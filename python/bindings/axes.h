// Which axis of an array is which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "haliflow/image.h"

namespace haliflow::python {

using Layout = std::optional<std::string_view>;
using Shape = std::span<const std::int64_t>;

enum class Batching { optional, required, refused };

/// Places in a shape. An array may lack the batch's and the channels'.
struct Places {
  std::optional<int> batch;
  int y = 0;
  int x = 0;
  std::optional<int> channel;
};

/// Such as "HWC" for "NHWC".
std::string_view without_batch(std::string_view layout);
/// Such as "(480, 640)".
std::string to_string(Shape shape);

/// The axes of one call's arrays. All of them have a batch axis or none has, and those that have
/// channels have them on the same side.
class Axes {
 public:
  Axes(const Layout& stated, Batching batching);

  /// The first array settles what was not stated. An item of a list has no batch axis of its own.
  /// Throws InvalidArgument for a shape that does not fit, or that fits in two ways.
  Places places_in(Shape shape, std::string_view name, bool is_listed);

  bool is_batched() const { return is_batched_; }
  bool is_planar() const { return is_planar_.value_or(false); }
  std::vector<std::int64_t> shape_of(int count, const ImageFormat& format,
                                     bool has_channel_axis) const;
  /// Whether `shape` is that of such a result. The channels' side, if still open, becomes its own.
  bool fit(Shape shape, int count, const ImageFormat& format);

 private:
  void begin(Shape shape, std::string_view name, bool is_listed);

  Layout stated_;
  Batching batching_;
  bool has_begun_ = false;
  bool is_batched_ = false;
  std::optional<bool> is_planar_;
};

}  // namespace haliflow::python
