#include "generators/superres/track.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// A frame's samples, less the base frame interpolated at their places.
class CompareSamples : public Kernel<CompareSamples> {
 public:
  Input<Buffer<float, 3>> samples{"samples"};
  Input<Buffer<float, 3>> base{"base"};
  Input<Buffer<float, 3>> track{"track"};
  Input<int> width{"width"};
  Input<int> scale{"scale"};
  Output<Buffer<float, 3>> differences{"differences"};

  void generate() {
    // A sample is less than a pixel away, so fixed neighbours serve without a gather.
    const auto between = [&](int axis, const auto& at) {
      const Expr shift = Landing(0, track(x, y, axis), scale).shift;
      return mix(at(0), select(shift < 0, at(-1), at(1)), abs(shift));
    };
    differences(x, y, c) =
        samples(x, y, c) - between(1, [&](int down) {
          return between(0, [&](int right) { return beside(base, width, right, down, c); });
        });

    are_planes({differences, samples, base, track});
    apply_schedule(PerPixel{.output = differences});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::CompareSamples, kernel)
