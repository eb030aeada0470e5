#include "generators/extract/quantise.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// The grey levels of denseflow's JPEG files: -bound is 0, and bound is 255.
class QuantiseBounded : public Kernel<QuantiseBounded> {
 public:
  Input<Buffer<float, 3>> flow{"flow"};
  Input<double> bound{"bound"};
  Output<Buffer<uint8_t, 3>> levels{"levels"};

  void generate() {
    // Zero lies on a tie, and only doubles keep the faintest motion on its own side of it.
    levels(x, y, c) = nearest_byte(255 * (cast<double>(flow(x, y, c)) + bound) / (2 * bound));

    is_strided(flow);
    is_strided(levels);
    apply_schedule(PerPixel{.output = levels, .channels = 2, .padded = false});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::QuantiseBounded, kernel)
