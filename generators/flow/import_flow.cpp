#include <bit>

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
    const Expr column = min(x, flow.width() - 1);
    const Expr longest =
        max(magnitude_bits(flow(column, y, 0)), magnitude_bits(flow(column, y, 1)));
    const Expr known = longest <= std::bit_cast<int32_t>(1e9F);
    planes(x, y, c) = Halide::reinterpret<float>(
        select(known, Halide::reinterpret<int32_t>(flow(column, y, c)), 0));

    is_strided(flow);
    are_planes({planes});
    apply_schedule(PerPixel{.output = planes, .channels = 2});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::ImportFlow, kernel)
