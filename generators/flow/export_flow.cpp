#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Copies planes of flow into a caller's image.
class ExportFlow : public Kernel<ExportFlow> {
 public:
  Input<Buffer<float, 3>> planes{"planes"};
  Output<Buffer<float, 3>> flow{"flow"};

  void generate() {
    flow(x, y, c) = planes(x, y, c);

    are_planes({planes});
    is_strided(flow);
    const Expr interleaved = flow.dim(0).stride() == 2 && flow.dim(2).stride() == 1;
    apply_schedule(
        PerPixel{.output = flow, .channels = 2, .padded = false, .is_dense = interleaved});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::ExportFlow, kernel)
