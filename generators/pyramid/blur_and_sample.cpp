#include "generators/taps.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/tap_sums.h"

namespace haliflow {

/// Along one axis, a blur with mirrored borders and then linear interpolation. The two are one
/// filter, so nothing is blurred that is not sampled.
class BlurAndSample : public Kernel<BlurAndSample> {
 public:
  GeneratorParam<bool> down{"down", false};

  Input<Buffer<float, 3>> source{"source"};
  Input<int> source_length{"source_length"};
  Input<Buffer<float, 1>> taps{"taps"};
  Input<int> radius{"radius"};
  /// Output pixel i lies at i * ratio + offset in the source.
  Input<float> ratio{"ratio"};
  Input<float> offset{"offset"};
  Output<Buffer<float, 3>> sampled{"sampled"};

  void generate() {
    const Expr last = source_length - 1;
    const Expr position = clamp((down ? y : x) * ratio + offset, 0.0F, cast<float>(last));
    const RDom tap(0, (2 * radius + 2 + 3) / 4 * 4, "tap");
    const Expr weight =
        mix(taps(kTapPadding + tap), taps(kTapPadding + tap - 1), position - floor(position));
    const Expr unbounded = cast<int>(floor(position)) - radius + tap;
    const Expr index = clamp(last - cast<int>(abs(last - cast<int>(abs(unbounded)))), 0, last);

    Func sums("sums");
    sums(x, y, c) = 0.0F;
    sums(x, y, c) += weight * (down ? source(x, index, c) : source(index, y, c));
    sampled(x, y, c) = sums(x, y, c);

    are_planes({source});
    are_planes({sampled});
    apply_schedule(TapSums{sums, tap, sampled});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::BlurAndSample, kernel)
