#include "generators/superres/phases.h"
#include "schedules/kernel.h"
#include "schedules/superres/plane_by_plane.h"

namespace haliflow::superres {

/// One direction of the lens's Gaussian, on an estimate or its gradient.
class BlurPhases : public Kernel<BlurPhases> {
 public:
  Input<Buffer<float, 3>> sharp{"sharp"};
  Input<int> cells{"cells"};
  Input<int> scale{"scale"};
  /// 1 for down the columns, 0 for along the rows.
  Input<int> is_down{"is_down"};
  Input<int> radius{"radius"};
  Input<float> sigma{"sigma"};
  Output<Buffer<float, 3>> blurred{"blurred"};

  void generate() {
    const RDom tap(-radius, 2 * radius + 1, "tap");
    const Expr weight = exp(-0.5F * pow(tap / sigma, 2));
    Func sums("sums");
    sums(x, y, c) = {0.0F, 0.0F};
    const Phases phases{sharp, cells, scale};
    const Expr right = tap * (1 - is_down);
    sums(x, y, c) +=
        select(phases.has(right), Tuple(weight * phases.at(right, tap * is_down), weight),
               Tuple(0.0F, 0.0F));
    blurred(x, y, c) = sums(x, y, c)[0] / sums(x, y, c)[1];

    are_planes({blurred, sharp});
    apply_schedule(PlaneByPlane{.output = blurred, .shared = {sums}});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::BlurPhases, kernel)
