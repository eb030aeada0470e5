#include "generators/flow/smoothing.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/separable.h"

namespace haliflow {

/// What Brox's method holds constant. Each image gives three planes: itself, smoothed, and its
/// five-point derivatives along x and y.
class BroxGradients : public Kernel<BroxGradients> {
 public:
  Input<Buffer<float, 3>> images{"images"};
  Input<int> width{"width"};
  /// The weight of each of a pixel's two neighbours along an axis, from 0 to 0.25.
  Input<float> smoothing{"smoothing"};
  Output<Buffer<float, 3>> planes{"planes"};

  void generate() {
    const auto level = [&](const auto& at) { return smoothed(at, smoothing); };
    const auto slope = [&](const auto& at) {
      return level(
          [&](int k) { return (8 * (at(k + 1) - at(k - 1)) - (at(k + 2) - at(k - 2))) / 12; });
    };
    const auto column = along_column(images);
    Func down("down");
    down(x, y, c) = {level(column), slope(column)};
    const Func wide = widened(down, width);
    const auto row = [&](int element) { return along_row(wide, c / 3, element); };
    planes(x, y, c) = mux(c % 3, {level(row(0)), slope(row(0)), level(row(1))});

    are_planes({planes, images});
    apply_schedule(
        Separable{.down = down, .widened = wide, .output = planes, .reach = 3, .channels = 3});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::BroxGradients, kernel)
