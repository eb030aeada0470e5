#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Bilinear resampling with centres aligned and no prefilter, as in cv::resize. Weights have 11
/// bits, as there, so doubles hold every sum of integer samples exactly and all devices agree.
class ResizeFrame : public Kernel<ResizeFrame> {
 public:
  Input<Buffer<void, 3>> frame{"frame"};
  /// The frame's sides over the result's.
  Input<double> ratio_x{"ratio_x"};
  Input<double> ratio_y{"ratio_y"};
  Output<Buffer<void, 3>> resized{"resized"};

  void generate() {
    Func samples("samples");
    samples(x, y, c) = cast<double>(Halide::BoundaryConditions::repeat_edge(frame)(x, y, c));
    const auto position = [](const Expr& index, const Expr& ratio) {
      constexpr float kSteps = 2048;
      return round(strict_float((cast<double>(index) + 0.5F) * ratio - 0.5F) * kSteps) / kSteps;
    };
    const Expr value = bilinear(samples, position(x, ratio_x), position(y, ratio_y), c);
    const Halide::Type type = resized.type();
    resized(x, y, c) = cast(
        type, type.is_float() ? value : clamp(floor(value + 0.5F), 0, cast<double>(type.max())));

    is_strided(frame);
    is_strided(resized);
    apply_schedule(PerPixel{.output = resized, .padded = false});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::ResizeFrame, kernel)
