#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "haliflow/device.h"
#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

inline constexpr int kMaxDisparities = 4096;

/// The format of a disparity map: d in pixels, with left(x, y) ~ right(x - d, y).
constexpr ImageFormat disparity_format(int width, int height) {
  return {width, height, SampleType::f32, Channels::grey};
}

/// How unlike two pixels are.
enum class MatchCost {
  /// The bits that differ, of 32, between their neighbourhoods. It bears a change of exposure.
  census,
  /// In grey levels, with the channels weighted as in grey. OpenCV uses this.
  absolute_difference,
};

/// How messages and costs are stored. int16 is scaled to fit, and takes half of the memory.
enum class MessageType { int16, float32 };

/// The values given here are preset `default`.
struct CsbpOptions {
  /// How many whole disparities are tried, from 1 to kMaxDisparities.
  int disparities = 128;
  /// The first of them. It may be negative.
  int min_disparity = 0;
  /// On each level; in one, half of the pixels send their messages.
  int iterations = 4;
  /// The most levels, up to 8; 0 takes them from the size. The side of a pixel of the coarsest is
  /// at most the image's, and at most half of `disparities`.
  int levels = 0;
  /// The candidates that a pixel keeps at full size. Each coarser level keeps twice as many.
  int planes = 2;
  MessageType messages = MessageType::int16;
  MatchCost cost = MatchCost::census;
  /// The most that a pixel's match costs, before it is multiplied by `data_weight`.
  double max_data_term = 16;
  double data_weight = 1;
  /// The cost of a jump between neighbours: this much for each disparity, up to `max_disc_term`.
  double disc_single_jump = 6;
  double max_disc_term = 40;
  /// Whether the coarsest level takes the local minima of the cost first, or simply the cheapest.
  bool local_minima = true;
  /// Refines the disparities to sixteenths of a pixel.
  bool subpixel = true;
  /// Matches the right image to the left too. Pixels at which the two disagree are marked as
  /// invalid, and filled from the background in their row.
  bool left_right_check = true;
  /// The result takes its weighted median over a 3x3 grid of pixels this far apart, from 1 to 64; 0
  /// turns the filter off.
  int median_spacing = 4;
  /// The value of white in 16-bit and float images; 0 finds it from the images.
  double full_scale = 0;

  /// OpenCV's CUDA StereoConstantSpaceBP with its default parameters, but int16 messages.
  static CsbpOptions opencv();
  /// Less accurate than `default`, in less time. It does not check the left view against the right.
  static CsbpOptions fast();
  /// From "default", "opencv" or "fast".
  static CsbpOptions preset(std::string_view name);
  /// These options, with the disparities, iterations, levels and planes that OpenCV recommends.
  CsbpOptions recommended_for(int width, int height) const;

  /// Throws InvalidArgument for the first field that breaks its rule.
  void validate() const;
};

struct StereoResult {
  /// In `disparity_format`. Every pixel has a value.
  Image disparity;
  /// 8-bit grey: 0 where the left-right check failed and the disparity is a guess, otherwise 255.
  Image valid;
};

/// Stereo by constant-space belief propagation (Yang, Wang and Ahuja, 2010). The two images are
/// rectified. Its rules for images, streams and threads are those of FlowSolver.
class Csbp {
 public:
  explicit Csbp(const Device& device, const CsbpOptions& options = {});
  Csbp(Csbp&&) noexcept;
  Csbp& operator=(Csbp&&) noexcept;
  ~Csbp();

  /// Returns the result where `left` lives, once it is finished. Runs on CUDA's default stream.
  StereoResult compute(const ImageView& left, const ImageView& right);
  /// Queues the same work on `stream`.
  void enqueue(const ImageView& left, const ImageView& right, const MutableImageView& disparity,
               const Stream& stream = {},
               const std::optional<MutableImageView>& valid = std::nullopt);

  const Device& device() const;
  /// The memory that the matcher holds on its device. It grows to fit the largest images seen.
  std::size_t workspace_bytes() const;

 private:
  class [[gnu::visibility("hidden")]] Engine;

  std::unique_ptr<Engine> engine_;
};

}  // namespace haliflow
#pragma GCC visibility pop
