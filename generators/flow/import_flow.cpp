#include "generators/flow/known.h"

#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Copies a caller's flow into planes. Unknown vectors become zero.
class ImportFlow : public Kernel<ImportFlow> {
 public:
  Input<Buffer<float, 3>> flow{"flow"};
  Output<Buffer<float, 3>> planes{"planes"};

  void generate() {
    planes(x, y, c) = known_flow(flow)(x, y, c);

    is_strided(flow);
    are_planes({planes});
    apply_schedule(PerPixel{.output = planes, .channels = 2});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::ImportFlow, kernel)
