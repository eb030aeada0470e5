#include "schedules/ingest/find_gain.h"
#include "generators/ingest/magnitude_bins.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow {

/// The factor that brings white to 255. The full scale is a power of two that holds all
/// but a thousandth of the pixels that are neither zero nor infinite.
class FindGain : public Kernel<FindGain> {
 public:
  Input<Buffer<int32_t, 1>> first_counts{"first_counts"};
  Input<Buffer<int32_t, 1>> second_counts{"second_counts"};
  Output<Buffer<float, 0>> gain{"gain"};

  void generate() {
    const auto counts = [&](const Expr& index) {
      return first_counts(index) + second_counts(index);
    };
    const RDom bin(1, kMagnitudeBins - 1, "bin");
    Func total("total");
    total() = 0;
    total() += counts(bin);
    // Small images have room for a hot pixel each, too.
    const Expr outliers = max(total() / 1000, min(2, total() / 32));

    // Walks down the bins, and lowers the top for as long as they hold only outliers. A larger
    // group far above the rest, such as a mark for missing data, is set aside first.
    Func walk("walk");
    walk() = {0, 0, kMagnitudeBins - 1};
    const Expr at = kMagnitudeBins - bin;
    const auto above = [&](int steps) { return counts(min(at + steps, kMagnitudeBins - 1)); };
    const Expr seen = walk()[0] + above(0);
    const Expr is_in_gap = above(0) + above(1) + above(2) == 0 && seen <= total() / 20;
    const Expr set_aside = select(is_in_gap, seen, walk()[1]);
    walk() = {seen, set_aside, select(seen - set_aside <= outliers, at - 1, walk()[2])};

    // A dim scene keeps the white that its format usually has: 1, or 8, 10, 12, 14 or 16 bits.
    const Expr bits = walk()[2] - kBinOfOne;
    const Expr usual =
        select(bits >= -3 && bits <= 0, 0, bits >= 5 && bits <= 16, max(8, bits + bits % 2), bits);
    // Within these bounds the power and the gain are both normal floats.
    const Expr power =
        Halide::reinterpret<float>(clamp(usual + kBinOfOne, 16, kMagnitudeBins - 2) << 23);
    // Large scales count from 0 to 255 or 65535; small ones run up to 1.
    const Expr white = select(power >= 256, power - 1, power);
    // Every device divides doubles exactly.
    gain() = cast<float>(255 / cast<double>(white));

    first_counts.dim(0).set_bounds(0, kMagnitudeBins);
    second_counts.dim(0).set_bounds(0, kMagnitudeBins);
    apply_schedule(GainSearch{total, walk, bin, gain});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FindGain, kernel)
