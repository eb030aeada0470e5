#include "generators/flow/known.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// 255 where the backward flow leads back to the pixel, otherwise 0. Sundaram, Brox and Keutzer
/// (2010).
class CheckConsistency : public Kernel<CheckConsistency> {
 public:
  Input<Buffer<float, 3>> forward{"forward"};
  Input<Buffer<float, 3>> backward{"backward"};
  Input<float> relative{"relative"};
  Input<float> absolute{"absolute"};
  Output<Buffer<uint8_t, 3>> mask{"mask"};

  void generate() {
    const Func there = known_flow(forward);
    const Func back = known_flow(backward);
    const Expr u = there(x, y, 0);
    const Expr v = there(x, y, 1);
    const Expr back_u = bilinear(back, x + u, y + v, 0);
    const Expr back_v = bilinear(back, x + u, y + v, 1);
    Func back_is_unknown("back_is_unknown");
    back_is_unknown(x, y, c) = select(
        is_known(backward, clamp(x, 0, backward.width() - 1), clamp(y, 0, backward.height() - 1)),
        0.0F, 1.0F);

    const auto squared = [](const Expr& a, const Expr& b) { return a * a + b * b; };
    const Expr returns = squared(u + back_u, v + back_v) <=
                         relative * (squared(u, v) + squared(back_u, back_v)) + absolute;
    const Expr is_comparable = is_known(forward, x, y) &&
                               bilinear(back_is_unknown, x + u, y + v, 0) == 0.0F &&
                               lands_inside(x + u, y + v, forward.width(), forward.height());
    mask(x, y, c) = cast<uint8_t>(select(is_comparable && returns, 255, 0));

    is_strided(forward);
    is_strided(backward);
    is_strided(mask);
    apply_schedule(PerPixel{.output = mask, .channels = 1, .padded = false});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::CheckConsistency, kernel)
