#include "schedules/kernel.h"
#include "schedules/superres/plane_by_plane.h"

namespace haliflow::superres {

/// Returns an estimate towards the first one, as far as confidence in it is lacking.
class Temper : public Kernel<Temper> {
 public:
  Input<Buffer<float, 3>> first{"first"};
  Input<Buffer<float, 3>> estimate{"estimate"};
  /// Over the pixels of a frame.
  Input<Buffer<float, 3>> confidence{"confidence"};
  Input<int> width{"width"};
  Input<int> scale{"scale"};
  Output<Buffer<float, 3>> tempered{"tempered"};

  void generate() {
    const auto pixel = [&](const Expr& cell, const Expr& within) {
      return cell - select(within < scale / 2, 1, 0);
    };
    tempered(x, y, c) =
        mix(first(x, y, c), estimate(x, y, c),
            clamped(confidence, width)(pixel(x, c % scale), pixel(y / scale, y % scale), 0));

    are_planes({confidence});
    are_planes({tempered, first, estimate});
    apply_schedule(PlaneByPlane{tempered});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::Temper, kernel)
