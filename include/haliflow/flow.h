#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "haliflow/device.h"
#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// The format of optical flow: (u, v) in pixels, with first(x, y) ~ second(x + u, y + v).
constexpr ImageFormat flow_format(int width, int height) {
  return {width, height, SampleType::f32, Channels::uv};
}

/// Any optical flow method. A TvL1, Farneback or Brox can be moved into one.
///
/// The two images have one size. Each is grey or colour, of u8, u16 or f32, on the host or on the
/// solver's device. A solver serves one thread at a time; any number of solvers run at once.
class FlowSolver {
 public:
  class [[gnu::visibility("hidden")]] Engine;

  FlowSolver(FlowSolver&&) noexcept;
  FlowSolver& operator=(FlowSolver&&) noexcept;
  /// Waits for the solver's queued work.
  virtual ~FlowSolver();

  /// Returns the flow where `first` lives, once it is finished. Runs on CUDA's default stream.
  /// Unknown vectors in `initial_flow` (not finite, or over 1e9) count as zero.
  Image compute(const ImageView& first, const ImageView& second,
                const std::optional<ImageView>& initial_flow = std::nullopt);

  /// Queues the same work on `stream`, after the work already there. With device images, a call
  /// like a recent one neither allocates nor waits. `flow` may be `initial_flow`.
  void enqueue(const ImageView& first, const ImageView& second, const MutableImageView& flow,
               const Stream& stream = {},
               const std::optional<ImageView>& initial_flow = std::nullopt);

  /// For a video: the flow to `frame` from the last frame or second image that this solver was
  /// given. The result is that of the pair, but the earlier frame is not needed. It is prepared
  /// again only if its `full_scale` is being found.
  Image compute_next(const ImageView& frame,
                     const std::optional<ImageView>& initial_flow = std::nullopt);
  void enqueue_next(const ImageView& frame, const MutableImageView& flow, const Stream& stream = {},
                    const std::optional<ImageView>& initial_flow = std::nullopt);

  const Device& device() const;
  /// The memory that the solver holds on its device. It grows to fit the largest images seen.
  std::size_t workspace_bytes() const;

 protected:
  explicit FlowSolver(std::unique_ptr<Engine> engine);

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace haliflow
#pragma GCC visibility pop
