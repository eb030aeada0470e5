#include "generators/flow/known.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Reads a caller's image at (x + u, y + v).
class WarpImage : public Kernel<WarpImage> {
 public:
  Input<Buffer<void, 3>> image{"image"};
  Input<Buffer<float, 3>> flow{"flow"};
  Output<Buffer<void, 3>> warped{"warped"};

  void generate() {
    const Func vectors = known_flow(flow);
    Func samples("samples");
    samples(x, y, c) =
        cast<float>(image(clamp(x, 0, image.width() - 1), clamp(y, 0, image.height() - 1), c));
    const Expr value = bilinear(samples, x + vectors(x, y, 0), y + vectors(x, y, 1), c);
    warped(x, y, c) = cast(image.type(), image.type().is_float() ? value : round(value));

    is_strided(image);
    is_strided(flow);
    is_strided(warped);
    apply_schedule(PerPixel{.output = warped, .padded = false});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::WarpImage, kernel)
