#include "generators/farneback/equations.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// The last stage of an iteration whose window is too large to fuse.
class FarnebackSolve : public Kernel<FarnebackSolve> {
 public:
  Input<Buffer<float, 3>> means{"means"};
  Input<float> flatness{"flatness"};
  Output<Buffer<float, 3>> solved{"solved"};

  void generate() {
    solved(x, y, c) = solve_equations([&](int plane) { return means(x, y, plane); }, flatness);

    are_planes({solved, means});
    apply_schedule(PerPixel{.output = solved, .channels = 2, .run = 4});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FarnebackSolve, kernel)
