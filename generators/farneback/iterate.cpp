#include "schedules/farneback/iterate.h"
#include "generators/farneback/equations.h"
#include "generators/taps.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow {

/// A whole iteration for a small window: the equations, their weighted mean and its solution.
class FarnebackIterate : public Kernel<FarnebackIterate> {
 public:
  /// The largest radius that it serves. A smaller window has zeros for its outer weights.
  GeneratorParam<int> reach{"reach", 0, 0, kTapPadding};

  Input<Buffer<float, 3>> first{"first"};
  Input<Buffer<float, 3>> second{"second"};
  Input<Buffer<float, 3>> flow{"flow"};
  Input<int> width{"width"};
  Input<Buffer<float, 1>> taps{"taps"};
  Input<int> radius{"radius"};
  Input<float> inertia{"inertia"};
  Input<float> flatness{"flatness"};
  Output<Buffer<float, 3>> solved{"solved"};

  void generate() {
    const auto window = [&](const auto& at) {
      const auto weight = [&](int k) { return taps(kTapPadding + radius + k); };
      return weight(0) * at(0) +
             sum_of(reach, [&](int i) { return weight(i + 1) * (at(i + 1) + at(-i - 1)); });
    };
    WindowedSolve stages{.source = pixel_equations(first, second, flow, width, inertia),
                         .output = solved,
                         .reach = reach};
    std::vector<Expr> means;
    for (int plane = 0; plane < kEquationPlanes; ++plane) {
      Func down("down");
      down(x, y) = window([&](int k) { return Expr(stages.source.equations(x, y + k)[plane]); });
      // The left and right edges repeat only now, which costs one clamp for all taps.
      Func wide("widened");
      wide(x, y) = down(clamp(likely(x), 0, width - 1), y);
      means.push_back(window([&](int k) { return Expr(wide(x + k, y)); }));
      stages.planes.push_back({down, wide});
    }
    stages.mean(x, y) = Tuple(means);
    solved(x, y, c) =
        solve_equations([&](int plane) { return Expr(stages.mean(x, y)[plane]); }, flatness);

    are_planes({solved, first, second, flow});
    apply_schedule(stages);
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FarnebackIterate, kernel)
