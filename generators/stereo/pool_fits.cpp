#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// Sub-pixel labels: the weighted mean of the fits of the 5x5 neighbours on the same surface.
class PoolFits : public Kernel<PoolFits> {
 public:
  Input<Buffer<int32_t, 3>> labels{"labels"};
  Input<Buffer<int32_t, 3>> fits{"fits"};
  Input<int> width{"width"};
  Input<int> disparities{"disparities"};
  Output<Buffer<int32_t, 3>> refined{"refined"};

  void generate() {
    constexpr int kSide = 5;
    // Where there is no texture, the whole label stands.
    constexpr int kOwnWeight = 4;
    const Expr label = labels(x, y, 0);
    const auto pooled = [&](int plane) {
      return sum_of(kSide * kSide, [&](int tap) {
        const Expr column = x + tap % kSide - kSide / 2;
        const Expr row = y + tap / kSide - kSide / 2;
        const Expr counts = is_inside(column, row, width, labels.height()) &&
                            absd(overread(labels, column, row, 0), label) <= kStepsPerPixel;
        return select(counts, overread(fits, column, row, plane), 0);
      });
    };
    const Expr pull = (pooled(1) - pooled(0) * (label / kStepsPerPixel)) * kStepsPerPixel;
    const Expr weight = pooled(0) + kOwnWeight;
    // Doubles divide exactly on every device, and in vectors.
    const Expr steps = cast<int>(floor(cast<double>(2 * pull + weight) / (2 * weight)));
    refined(x, y, c) = clamp(label + steps, 0, (disparities - 1) * kStepsPerPixel);

    are_planes({refined, labels, fits});
    apply_schedule(PerPixel{.output = refined, .channels = 1});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::PoolFits, kernel)
