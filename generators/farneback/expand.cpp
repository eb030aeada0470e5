#include "schedules/farneback/expand.h"
#include "generators/taps.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow {

/// Fits a quadratic to each pixel's neighbourhood, under a Gaussian weight. Each image gives five
/// planes: the coefficients of x, y, x^2, y^2 and xy. Farneback (2003), section 2.
class FarnebackExpand : public Kernel<FarnebackExpand> {
 public:
  GeneratorParam<int> radius{"radius", 5};

  Input<Buffer<float, 3>> images{"images"};
  Input<int> width{"width"};
  /// The Gaussian, and its second and fourth moments.
  Input<Buffer<float, 1>> taps{"taps"};
  Input<float> moment_2{"moment_2"};
  Input<float> moment_4{"moment_4"};
  Output<Buffer<float, 3>> coefficients{"coefficients"};

  void generate() {
    const int reach = radius;
    const auto gaussian = [&](int k) { return taps(kTapPadding + reach + k); };
    // Correlations with the Gaussian times 1, k and k^2 - moment_2. Those are orthogonal, so each
    // coefficient is one product of them. The last two work on differences, which flat areas lack.
    const auto level = [&](const auto& at) {
      return gaussian(0) * at(0) +
             sum_of(reach, [&](int i) { return gaussian(i + 1) * (at(i + 1) + at(-i - 1)); });
    };
    const auto slope = [&](const auto& at) {
      return sum_of(reach,
                    [&](int i) { return (gaussian(i + 1) * (i + 1)) * (at(i + 1) - at(-i - 1)); });
    };
    const auto bend = [&](const auto& at) {
      return sum_of(reach, [&](int i) {
        return (gaussian(i + 1) * ((i + 1) * (i + 1) - moment_2)) *
               (at(i + 1) + at(-i - 1) - 2 * at(0));
      });
    };

    const auto column = along_column(images);
    Func down("down");
    down(x, y, c) = {level(column), slope(column), bend(column)};
    const Func wide = widened(down, width);
    const auto row = [&](int element) { return along_row(wide, c / kCoefficients, element); };
    const Expr linear = 1.0F / moment_2;
    const Expr square = 1.0F / (moment_4 - moment_2 * moment_2);
    coefficients(x, y, c) = mux(
        c % kCoefficients, {slope(row(0)) * linear, level(row(1)) * linear, bend(row(0)) * square,
                            level(row(2)) * square, slope(row(1)) * (linear * linear)});

    are_planes({images, coefficients});
    apply_schedule(Expansion{{down, wide, coefficients, reach, kCoefficients}});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FarnebackExpand, kernel)
