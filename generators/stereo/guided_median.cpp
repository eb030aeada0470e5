#include "generators/median.h"
#include "generators/stereo/formats.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// The weighted median of the labels on a sparse grid, which removes specks and the streaks of the
/// fill. Weights are whole powers of two, so that their sums are exact.
class GuidedMedian : public Kernel<GuidedMedian> {
 public:
  Input<Buffer<int32_t, 3>> labels{"labels"};
  Input<Buffer<int32_t, 3>> failures{"failures"};
  Input<Buffer<int32_t, 3>> greys{"greys"};
  Input<int> width{"width"};
  Input<int> spacing{"spacing"};
  Output<Buffer<int32_t, 3>> filtered{"filtered"};

  void generate() {
    // Each such difference of grey halves a weight, and a failed check quarters it.
    constexpr int kUnlike = 8 * kGreyStepsPerLevel;
    const SparseGrid grid{spacing, width, labels.height()};
    std::vector<Expr> values;
    std::vector<Expr> weights;
    for (int tap = 0; tap < SparseGrid::kTaps; ++tap) {
      const Expr halvings = min(absd(grid.read(greys, tap, 0), greys(x, y, 0)) / kUnlike, 6) +
                            cast<uint32_t>(grid.read(failures, tap, 0) & 1) * 2;
      weights.push_back(cast<float>(select(grid.has(tap), Expr(256) >> halvings, 0)));
      values.push_back(
          cast<float>(select(grid.has(tap), grid.read(labels, tap, 0), labels(x, y, 0))));
    }
    filtered(x, y, c) = cast<int>(weighted_median(values, weights));

    are_planes({filtered, labels, failures, greys});
    apply_schedule(PerPixel{.output = filtered, .channels = 1});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::GuidedMedian, kernel)
