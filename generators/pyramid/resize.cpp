#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Bilinear resampling. Output pixel x lies at x * ratio_x + offset_x in the source.
class Resize : public Kernel<Resize> {
 public:
  Input<Buffer<float, 3>> source{"source"};
  Input<int> source_width{"source_width"};
  Input<float> ratio_x{"ratio_x"};
  Input<float> ratio_y{"ratio_y"};
  Input<float> offset_x{"offset_x"};
  Input<float> offset_y{"offset_y"};
  /// Factors for the first two planes, since flow is measured in pixels.
  Input<float> gain_u{"gain_u"};
  Input<float> gain_v{"gain_v"};
  Output<Buffer<float, 3>> resized{"resized"};

  void generate() {
    resized(x, y, c) =
        bilinear(clamped(source, source_width), x * ratio_x + offset_x, y * ratio_y + offset_y, c) *
        mux(c, {gain_u, gain_v, 1.0F});

    are_planes({source});
    are_planes({resized});
    apply_schedule(PerPixel{.output = resized, .run = 4});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::Resize, kernel)
