#include <limits>

#include "generators/ingest/level.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// A caller's frame as planes, unscaled. What is not finite becomes 0.
class ImportFrame : public Kernel<ImportFrame> {
 public:
  Input<Buffer<void, 3>> image{"image"};
  Output<Buffer<float, 3>> planes{"planes"};

  void generate() {
    planes(x, y, c) =
        level_of(image(min(x, image.width() - 1), y, c), 1.0F, std::numeric_limits<float>::max());

    is_strided(image);
    are_planes({planes});
    apply_schedule(PerPixel{.output = planes});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::ImportFrame, kernel)
