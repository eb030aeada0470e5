#include "generators/superres/phases.h"
#include "schedules/kernel.h"
#include "schedules/superres/plane_by_plane.h"

namespace haliflow::superres {

/// One step, down the data term's gradient and that of the bilateral total variation (Farsiu,
/// Robinson, Elad and Milanfar, 2004). The prior takes every neighbour, so it is symmetric, and its
/// sign has a linear part, so the steps converge.
class Descend : public Kernel<Descend> {
 public:
  GeneratorParam<int> radius{"radius", 1, 1, 7};

  Input<Buffer<float, 3>> estimate{"estimate"};
  /// From BackProject.
  Input<Buffer<float, 3>> correction{"correction"};
  Input<int> cells{"cells"};
  Input<int> scale{"scale"};
  Input<float> alpha{"alpha"};
  /// The most that a neighbour at a distance of 1 moves a pixel.
  Input<float> pull{"pull"};
  /// The sign is linear up to a difference of 0.5 over this.
  Input<float> slope{"slope"};
  Output<Buffer<float, 3>> next{"next"};

  void generate() {
    const int reach = radius;
    const Phases phases{estimate, cells, scale};
    std::vector<Expr> in_row;
    for (int right = -reach; right <= reach; ++right) {
      in_row.push_back(phases.at(right, 0));
    }
    Func row("row");
    row(x, y, c) = Tuple(in_row);

    // A sign that runs from 0 to 1 takes a GPU one instruction.
    const Expr own = row(x, y, c)[reach];
    Func origin("origin");
    origin(x, y, c) = 0.5F - own * slope;
    const auto sign = [&](int right, int down) {
      return clamp(row(x, y + down, c)[reach + right] * slope + origin(x, y, c), 0.0F, 1.0F);
    };
    // Of term(d) + term(-d), times alpha^(d - 1).
    const auto both_sides = [&](const auto& term) {
      Expr total = 0.0F;
      for (int distance = reach; distance > 0; --distance) {
        total = total * alpha + (term(distance) + term(-distance));
      }
      return total;
    };
    const auto above_and_below = [&](int right) {
      return both_sides([&](int down) { return sign(right, down); });
    };
    // What these sums come to where all signs are neutral.
    const Expr half_side = both_sides([](int) { return Expr(0.5F); });
    const Expr flat_column = 0.5F + alpha * half_side;
    const Expr prior =
        above_and_below(0) + both_sides([&](int right) {
          return select(phases.has(right), sign(right, 0) + alpha * above_and_below(right),
                        flat_column);
        }) -
        half_side * (1 + 2 * flat_column);
    next(x, y, c) = own + correction(x, y, c) + prior * (2 * pull);

    are_planes({next, estimate, correction});
    apply_schedule(PlaneByPlane{next, {origin}, row, reach});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::Descend, kernel)
