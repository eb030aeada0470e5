#pragma once

#include <string_view>

#include "haliflow/device.h"
#include "haliflow/flow.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// The weights of the window that Farneback's equations are averaged over.
enum class Window { box, gaussian };

/// The values given here are preset `default`.
struct FarnebackOptions {
  /// The most levels in the pyramid besides the full size, from 0 to 100.
  int reduced_levels = 100;
  /// No reduced level has a side shorter than this, >= 4.
  int shortest_side = 12;
  /// The ratio of the sides of adjacent levels, in (0, 1).
  double scale_step = 0.6;
  /// Makes each level from the one before, not from the full image. It needs a step of 0.5.
  bool fast_pyramids = false;
  /// The window's side, from 1 to 201; an even one acts as the next odd one. Up to 15 is fastest.
  int window_size = 11;
  Window window = Window::box;
  /// On each level, from 1 to 1000.
  int iterations = 6;
  /// The radius of the polynomial expansion: 5 or 7.
  int poly_radius = 5;
  /// The width of its Gaussian, from 0.3 to 100; 0 takes 0.3 times the radius.
  double poly_sigma = 1.1;
  /// Whether a region without texture keeps the flow of the coarser level. If not, it is drawn to
  /// zero, as in OpenCV.
  bool fills_flat_regions = true;
  /// The value of white in 16-bit and float images; 0 finds it from the images.
  double full_scale = 0;

  /// OpenCV's CUDA Farneback with its default parameters.
  static FarnebackOptions opencv();
  /// Less accurate than `default`, in a fraction of the time.
  static FarnebackOptions fast();
  /// From "default", "opencv" or "fast".
  static FarnebackOptions preset(std::string_view name);

  /// Throws InvalidArgument for the first field that breaks its rule.
  void validate() const;
};

/// Optical flow by polynomial expansion (Farneback, 2003).
class Farneback : public FlowSolver {
 public:
  explicit Farneback(const Device& device, const FarnebackOptions& options = {});
};

}  // namespace haliflow
#pragma GCC visibility pop
