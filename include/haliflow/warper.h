#pragma once

#include <memory>

#include "haliflow/device.h"
#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// Forward flow f is consistent with the backward flow b at its end if
/// |f + b|^2 <= relative (|f|^2 + |b|^2) + absolute.
struct ConsistencyOptions {
  double relative = 0.01;
  /// In squared pixels.
  double absolute = 0.5;
};

/// Follows a flow: to warp an image, or to check the flow itself. Its rules for images, streams and
/// threads are those of FlowSolver. An output must not overlap an input.
class Warper {
 public:
  explicit Warper(const Device& device);
  Warper(Warper&&) noexcept;
  Warper& operator=(Warper&&) noexcept;
  ~Warper();

  /// image(x + u, y + v), bilinear, with the edge repeated outside. So the second image, warped by
  /// the flow from the first, looks like the first. Unknown vectors count as zero.
  Image warp(const ImageView& image, const ImageView& flow);
  void enqueue_warp(const ImageView& image, const ImageView& flow, const MutableImageView& warped,
                    const Stream& stream = {});

  /// 8-bit grey: 255 where `backward` leads back to the pixel, and 0 where it does not, where the
  /// pixel leaves the picture, or where either flow is unknown.
  Image consistency_mask(const ImageView& forward, const ImageView& backward,
                         const ConsistencyOptions& options = {});
  void enqueue_consistency_mask(const ImageView& forward, const ImageView& backward,
                                const MutableImageView& mask, const Stream& stream = {},
                                const ConsistencyOptions& options = {});

 private:
  class [[gnu::visibility("hidden")]] Engine;

  std::unique_ptr<Engine> engine_;
};

}  // namespace haliflow
#pragma GCC visibility pop
