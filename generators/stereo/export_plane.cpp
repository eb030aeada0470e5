#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// Writes offset + scale * value to a caller's image.
class ExportPlane : public Kernel<ExportPlane> {
 public:
  Input<Buffer<int32_t, 3>> plane{"plane"};
  Input<float> scale{"scale"};
  Input<float> offset{"offset"};
  Output<Buffer<void, 3>> image{"image"};

  void generate() {
    image(x, y, c) = cast(image.type(), offset + scale * cast<float>(plane(x, y, c)));

    are_planes({plane});
    is_strided(image);
    apply_schedule(PerPixel{
        .output = image, .channels = 1, .padded = false, .is_dense = image.dim(0).stride() == 1});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::ExportPlane, kernel)
