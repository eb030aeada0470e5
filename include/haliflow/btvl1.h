#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "haliflow/device.h"
#include "haliflow/flow_options.h"
#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// The values given here are preset `default`. Steps are in grey levels from 0 to 255, after a dark
/// or faint frame has been stretched to an ordinary contrast.
struct BtvL1Options {
  /// From 2 to 8.
  int scale = 4;
  int iterations = 36;
  /// The step: about the most that nine frames move a pixel in one iteration.
  double tau = 14;
  /// The weight of the prior. Larger is smoother, and 0 removes it.
  double lambda = 0.03;
  /// A neighbour's share of the prior falls by this factor for each pixel of distance, in (0, 1].
  double alpha = 0.7;
  /// The side of the prior's neighbourhood, from 1 to 16. An even one counts as the odd below it.
  int kernel_size = 3;
  /// The taps of the lens's Gaussian blur, in pixels of the result: odd, from 1 (a sharp lens) to
  /// 31. The blur by the area of the sensor's pixels is always modelled besides.
  int blur_size = 1;
  /// Its width; 0 takes 0.15 blur_size + 0.35.
  double blur_sigma = 0;
  /// How many frames on each side contribute to a result, from 0 to 32.
  int radius = 6;
  /// Finds the motion between adjacent frames. Its `full_scale` is replaced by the one below.
  FlowOptions flow = BroxOptions{};
  /// The value of white in 16-bit and float frames; 0 finds it from each frame.
  double full_scale = 0;

  /// The parameters of OpenCV's CUDA BTV-L1, whose blur stands for the sensor's here.
  static BtvL1Options opencv();
  /// Less accurate than `default`, in a fraction of the time.
  static BtvL1Options fast();
  /// From "default", "opencv" or "fast".
  static BtvL1Options preset(std::string_view name);

  /// Throws InvalidArgument for the first field that breaks its rule.
  void validate() const;
};

/// Multi-frame super-resolution with an L1 data term and a bilateral total-variation prior (Farsiu,
/// Robinson, Elad and Milanfar, 2004). It gives one result for each frame, in order, with the
/// frame's type and channels. Its rules for images, streams and threads are those of FlowSolver.
///
///     for (const Image& frame : clip) {
///       solver.push(frame);
///       while (auto result = solver.pull()) { use(*result); }
///     }
///     solver.flush();
///     while (auto result = solver.pull()) { use(*result); }
class BtvL1 {
 public:
  explicit BtvL1(const Device& device, const BtvL1Options& options = {});
  BtvL1(BtvL1&&) noexcept;
  BtvL1& operator=(BtvL1&&) noexcept;
  ~BtvL1();

  /// Queues a copy of the frame, and its flow. A clip's frames have one format. Throws
  /// InvalidArgument, and changes nothing, for another format or while a result is ready.
  void push(const ImageView& frame, const Stream& stream = {});
  /// Ends the clip, which makes its last results ready. The next frame begins a new one.
  void flush();
  /// Forgets the clip, and its results.
  void reset();

  /// The results that can be pulled now. One becomes ready when `radius` frames follow its own.
  int ready() const;
  /// Computes the next result, if one is ready. It lives where the last frame did. Runs on CUDA's
  /// default stream, and waits.
  std::optional<Image> pull();
  /// Queues the same work on `stream`. Throws InvalidArgument if no result is ready.
  void enqueue_pull(const MutableImageView& result, const Stream& stream = {});

  const Device& device() const;
  /// The memory that the solver holds on its device, which depends on the window and not the clip.
  std::size_t workspace_bytes() const;

 private:
  class [[gnu::visibility("hidden")]] Engine;

  std::unique_ptr<Engine> engine_;
};

}  // namespace haliflow
#pragma GCC visibility pop
