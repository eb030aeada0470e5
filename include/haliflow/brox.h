#pragma once

#include <string_view>

#include "haliflow/device.h"
#include "haliflow/flow.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// The values given here are preset `default`. Weights suit intensities in 0..1, as OpenCV's do.
struct BroxOptions {
  /// The weight of smoothness, > 0.
  double alpha = 0.025;
  /// The weight of gradient constancy against brightness constancy, >= 0.
  double gamma = 20;
  /// The ratio of the sides of adjacent levels, in (0, 1).
  double scale_step = 0.75;
  /// The most levels in the pyramid, full size included; 0 takes as many as fit.
  int levels = 0;
  /// Linearisations on each level, from 1 to 100.
  int warps = 3;
  /// Updates of the robust weights in each warp, from 1 to 100.
  int inner_iterations = 2;
  /// Red-black sweeps after each update, from 1 to 1000.
  int sweeps = 10;
  /// Their over-relaxation, in (0, 2).
  double relaxation = 1.9;
  /// Whether to smooth the images slightly, and to even out the weights of strong and faint edges.
  /// It needs a smaller `alpha`.
  bool normalises = true;
  /// As in TvL1Options.
  int median_spacing = 4;
  /// The value of white in 16-bit and float images; 0 finds it from the images.
  double full_scale = 0;

  /// The default parameters of OpenCV's CUDA Brox. Its fixed over-relaxation is 1.99, not 1.9.
  static BroxOptions opencv();
  /// Less accurate than `default`, in a fraction of the time.
  static BroxOptions fast();
  /// From "default", "opencv" or "fast".
  static BroxOptions preset(std::string_view name);

  /// Throws InvalidArgument for the first field that breaks its rule.
  void validate() const;
};

/// Variational optical flow with gradient constancy (Brox, Bruhn, Papenberg and Weickert, 2004).
class Brox : public FlowSolver {
 public:
  explicit Brox(const Device& device, const BroxOptions& options = {});
};

}  // namespace haliflow
#pragma GCC visibility pop
