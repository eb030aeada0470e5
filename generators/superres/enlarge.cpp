#include "generators/flow/cubic.h"
#include "schedules/kernel.h"
#include "schedules/superres/plane_by_plane.h"

namespace haliflow::superres {

/// The first estimate: the base frame, enlarged by cubic interpolation with pixel centres aligned.
/// The kernel is sharper than Catmull-Rom, which gives a frame without neighbours a better start.
class Enlarge : public Kernel<Enlarge> {
 public:
  Input<Buffer<float, 3>> base{"base"};
  Input<int> width{"width"};
  Input<int> scale{"scale"};
  Output<Buffer<float, 3>> estimate{"estimate"};

  void generate() {
    // The weights depend on the phase alone.
    const auto taps = [&](const Expr& cell, const Expr& within) {
      const Expr position = (within - scale / 2 + 0.5F) / scale - 0.5F;
      const Expr t = position - floor(position);
      const auto outer = [](const Expr& at) { return -0.75F * at * (1 - at) * (1 - at); };
      const auto inner = [](const Expr& at) { return (1.25F * at - 2.25F) * at * at + 1; };
      return Taps{cell + cast<int>(floor(position)) - 1,
                  {outer(t), inner(t), inner(1 - t), outer(1 - t)}};
    };
    Func pixels("pixels");
    pixels(x, y, c) =
        clamped(base, width)(x, y, unsafe_promise_clamped(c / scale, 0, base.channels() - 1));
    estimate(x, y, c) = filter(pixels, taps(x, c % scale), taps(y / scale, y % scale));

    are_planes({base});
    are_planes({estimate});
    apply_schedule(PlaneByPlane{estimate});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::Enlarge, kernel)
