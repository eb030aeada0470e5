#include "generators/extract/quantise.h"
#include "generators/extract/statistics.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// The colours of denseflow's PNG files. Blue is u and green is v, each over a bound that fits it.
/// Red is a quarter of u's bound in the upper half, and of v's in the lower.
class QuantiseAdaptive : public Kernel<QuantiseAdaptive> {
 public:
  Input<Buffer<float, 3>> flow{"flow"};
  Input<Buffer<double, 1>> statistics{"statistics"};
  Output<Buffer<uint8_t, 3>> rgb{"rgb"};

  void generate() {
    // The format makes it odd.
    const auto quarter_bound = [&](Statistic largest, const Expr& extent) {
      const Expr reach = min(statistics(int{largest}), cast<double>(extent));
      return min(cast<int>(ceil(strict_float(reach * 32 / 127))), 255) | 1;
    };
    const Expr quarter_u = quarter_bound(kLargestU, flow.width());
    const Expr quarter_v = quarter_bound(kLargestV, flow.height());
    const auto level = [&](int axis, const Expr& quarter) {
      return nearest_byte(128 + 32 * cast<double>(flow(x, y, axis)) / quarter);
    };
    const Expr red = cast<uint8_t>(select(y <= flow.height() / 2, quarter_u, quarter_v));
    rgb(x, y, c) = mux(c, {red, level(1, quarter_v), level(0, quarter_u)});

    is_strided(flow);
    is_strided(rgb);
    apply_schedule(PerPixel{.output = rgb, .channels = 3, .padded = false});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::QuantiseAdaptive, kernel)
