#include "generators/neighbours.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// A slight blur, (1, 4, 1) each way, without which noise and JPEG's ripples flip a census's bits.
class Smooth : public Kernel<Smooth> {
 public:
  Input<Buffer<int32_t, 3>> greys{"greys"};
  Input<int> width{"width"};
  Output<Buffer<int32_t, 3>> smoothed{"smoothed"};

  void generate() {
    const auto blur = [](const auto& at) { return at(-1) + 4 * at(0) + at(1); };
    const Expr total = blur([&](int down) {
      return blur([&](int right) { return beside(greys, width, right, down, c); });
    });
    smoothed(x, y, c) = total / 36;

    are_planes({smoothed, greys});
    apply_schedule(PerPixel{.output = smoothed, .channels = 1, .in_groups = true});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Smooth, kernel)
