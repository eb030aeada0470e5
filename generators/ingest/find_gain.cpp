#include "schedules/ingest/find_gain.h"
#include "generators/ingest/magnitude_bins.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow {

/// The factor that brings white to 255. The full scale is the smallest power of two that holds all
/// but a thousandth of the pixels that are neither zero nor infinite.
class FindGain : public Kernel<FindGain> {
 public:
  Input<Buffer<int32_t, 1>> counts{"counts"};
  Output<Buffer<float, 0>> gain{"gain"};

  void generate() {
    const RDom bin(1, kMagnitudeBins - 1, "bin");
    Func total("total");
    total() = 0;
    total() += counts(bin);
    // Small images have room for a hot pixel each, too.
    const Expr outliers = max(total() / 1000, min(2, total() / 32));

    // Walks down the bins for as long as they hold only outliers.
    Func walk("walk");
    walk() = {0, kMagnitudeBins - 1};
    const Expr seen = walk()[0] + counts(kMagnitudeBins - bin);
    walk() = {seen, walk()[1] - select(seen <= outliers, 1, 0)};

    // Within these bounds the power and the gain are both normal floats.
    const Expr power = Halide::reinterpret<float>(clamp(walk()[1], 16, kMagnitudeBins - 2) << 23);
    // Large scales count from 0 to 255 or 65535; small ones run up to 1.
    const Expr white = select(power >= 256, power - 1, power);
    gain() = 255.0F / white;

    counts.dim(0).set_bounds(0, kMagnitudeBins);
    apply_schedule(GainSearch{{total, walk}, bin, gain});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FindGain, kernel)
