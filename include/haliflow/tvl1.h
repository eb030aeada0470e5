#pragma once

#include <string_view>

#include "haliflow/device.h"
#include "haliflow/flow.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// How images and flow move between the levels of a pyramid.
enum class Resampling {
  centred,  ///< pixel centres aligned, with a filter against aliasing
  corner,   ///< top left pixels aligned, unfiltered, as in OpenCV's CUDA modules
};

/// What TV-L1 takes to be the same in both images.
enum class DataTerm {
  /// Fine texture. It bears changes of light, and ignores pixels that leave the picture.
  texture,
  /// Grey levels, as in OpenCV.
  brightness,
};

/// The values given here are preset `default`. Weights suit intensities in 0..255.
struct TvL1Options {
  /// The step of the dual update, > 0. Over 0.25, the iterations may not converge.
  double tau = 0.25;
  /// The weight of the data term, > 0. Smaller values give smoother flow.
  double lambda = 0.8;
  /// The coupling between the data and smoothness terms, > 0.
  double theta = 0.3;
  /// The most levels in the pyramid, full size included; 0 takes as many as fit.
  int levels = 0;
  /// Linearisations on each level, >= 1.
  int warps = 4;
  /// Every 8 iterations, a warp ends if the last one moved the flow by at most this many pixels
  /// (root mean square). 0 runs all iterations.
  double epsilon = 0;
  /// The most iterations in a warp, >= 1.
  int iterations = 24;
  /// The ratio of the sides of adjacent levels, in (0, 1).
  double scale_step = 0.75;
  /// The weight of an illumination unknown, which absorbs changes of brightness; 0 removes it.
  double gamma = 0;
  /// After each warp, the flow takes its weighted median over a 3x3 grid of pixels this far apart,
  /// from 1 to 64; 0 turns the filter off.
  int median_spacing = 4;
  DataTerm data_term = DataTerm::texture;
  Resampling resampling = Resampling::centred;
  /// The value of white in 16-bit and float images; 0 finds it from the images.
  double full_scale = 0;

  /// OpenCV's CUDA TV-L1 with its default parameters.
  static TvL1Options opencv();
  /// Less accurate than `default`, in a fraction of the time.
  static TvL1Options fast();
  /// From "default", "opencv" or "fast".
  static TvL1Options preset(std::string_view name);

  /// Throws InvalidArgument for the first field that breaks its rule.
  void validate() const;
};

/// Dual TV-L1 optical flow (Zach, Pock and Bischof, 2007).
class TvL1 : public FlowSolver {
 public:
  explicit TvL1(const Device& device, const TvL1Options& options = {});
};

}  // namespace haliflow
#pragma GCC visibility pop
