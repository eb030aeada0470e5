#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/tap_sums.h"

namespace haliflow {

/// Shrinks planes with their pixel centres aligned. The filter is a tent as wide as two output
/// pixels, which keeps detail that is too fine for the output from aliasing.
class Reduce : public Kernel<Reduce> {
 public:
  Input<Buffer<float, 3>> source{"source"};
  Input<int> source_width{"source_width"};
  /// Source pixels for each output pixel; at least 1.
  Input<float> ratio_x{"ratio_x"};
  Input<float> ratio_y{"ratio_y"};
  Output<Buffer<float, 3>> reduced{"reduced"};

  void generate() {
    const Func samples = clamped(source, source_width);
    // In fours, so that the usual ratios of up to 2 need no loop.
    const auto taps = [](const Expr& ratio) { return 4 * cast<int>(ceil(ratio / 2)); };
    const RDom tap(0, taps(ratio_x), 0, taps(ratio_y), "tap");
    const auto [column, weight_x] = tent(x, ratio_x, tap.x);
    const auto [row, weight_y] = tent(y, ratio_y, tap.y);

    Func sums("sums");
    sums(x, y, c) = {0.0F, 0.0F};
    sums(x, y, c) += Tuple(weight_x * weight_y * samples(column, row, c), weight_x * weight_y);
    reduced(x, y, c) = sums(x, y, c)[0] / sums(x, y, c)[1];

    are_planes({source});
    are_planes({reduced});
    apply_schedule(TapSums{sums, tap, reduced});
  }

 private:
  /// The source pixel of a tap, and its weight.
  static std::pair<Expr, Expr> tent(const Expr& output, const Expr& ratio, const Expr& tap) {
    const Expr centre = (output + 0.5F) * ratio - 0.5F;
    const Expr first = floor(centre - ratio) + 1.0F;
    return {cast<int>(first) + tap, max(0.0F, ratio - abs(first + tap - centre))};
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::Reduce, kernel)
