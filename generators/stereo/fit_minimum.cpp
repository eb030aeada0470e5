#include "generators/stereo/features.h"
#include "generators/stereo/formats.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// Fits a V to each pixel's distances at its label and the two beside it. Plane 0 has twice the
/// slope, as a weight, and plane 1 that weight times the label of the V's tip.
class FitMinimum : public Kernel<FitMinimum> {
 public:
  GeneratorParam<Feature> cost{"cost", Feature::colour, kFeatureNames};

  Input<Buffer<int32_t, 3>> labels{"labels"};
  Input<Buffer<int32_t, 3>> left{"left"};
  Input<Buffer<int32_t, 3>> right{"right"};
  Input<int> width{"width"};
  Input<int> min_disparity{"min_disparity"};
  Input<int> max_distance{"max_distance"};
  Output<Buffer<int32_t, 3>> fits{"fits"};

  void generate() {
    // The padding's junk must not overflow.
    const Expr label = labels(x, y, 0) / kStepsPerPixel % (1 << kLabelBits);
    const Expr match = x - min_disparity - label;
    const auto distance = [&](int more) {
      const Expr feature = overread(right, clamp(match, 0, width) - more, y, 0);
      return min(add_distance(0, cost, left(x, y, 0), feature), max_distance);
    };
    const Expr weight = max(1, 2 * (max(distance(-1), distance(1)) - distance(0)));
    const Expr lean = clamp(distance(-1) - distance(1), -weight, weight);
    Func fit("fit");
    fit(x, y) =
        select(match > 0 && match < width - 1, Tuple(weight, weight * label + lean), Tuple(0, 0));
    fits(x, y, c) = mux(c, Tuple(fit(x, y)));

    are_planes({fits, labels, left, right});
    apply_schedule(PerPixel{.output = fits, .channels = 2, .shared = {fit}});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::FitMinimum, kernel)
