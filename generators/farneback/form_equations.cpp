#include "schedules/farneback/form_equations.h"
#include "generators/farneback/equations.h"
#include "schedules/kernel.h"

namespace haliflow {

/// The first stage of an iteration whose window is too large to fuse.
class FarnebackFormEquations : public Kernel<FarnebackFormEquations> {
 public:
  Input<Buffer<float, 3>> first{"first"};
  Input<Buffer<float, 3>> second{"second"};
  Input<Buffer<float, 3>> flow{"flow"};
  Input<int> width{"width"};
  Input<float> inertia{"inertia"};
  Output<Buffer<float, 3>> planes{"planes"};

  void generate() {
    const EquationStages source = pixel_equations(first, second, flow, width, inertia);
    planes(x, y, c) = mux(c, Tuple(source.equations(x, y)));

    are_planes({planes, first, second, flow});
    apply_schedule(EquationPlanes{source, planes});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FarnebackFormEquations, kernel)
