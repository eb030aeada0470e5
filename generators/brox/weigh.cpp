#include "generators/brox/system.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Fixes the robust weights and the diffusivities at the current flow, which leaves a linear
/// system. Brox, Bruhn, Papenberg and Weickert (2004), written for the whole flow and not its
/// increment.
class BroxWeigh : public Kernel<BroxWeigh> {
 public:
  /// From LinearizeNormalised, for the three planes of BroxGradients.
  Input<Buffer<float, 3>> terms{"terms"};
  Input<Buffer<float, 3>> flow{"flow"};
  Input<int> width{"width"};
  Input<float> alpha{"alpha"};
  Input<float> gamma{"gamma"};
  Output<Buffer<float, 3>> system{"system"};

  void generate() {
    const auto term = [&](int plane, int part) { return terms(x, y, 3 * plane + part); };
    const auto over_planes = [&](const auto& value) {
      return value(0) + gamma * (value(1) + value(2));
    };
    const Expr mismatch = over_planes([&](int plane) {
      const Expr residual =
          term(plane, 0) * flow(x, y, 0) + term(plane, 1) * flow(x, y, 1) + term(plane, 2);
      return residual * residual;
    });
    // Alpha and the epsilon suit grey levels from 0 to 1.
    constexpr float kGreyUnitSquared = 1.0F / (255 * 255);
    const Expr data_weight =
        robust_weight(mismatch * kGreyUnitSquared) * (kGreyUnitSquared / alpha);
    const auto moment = [&](int a, int b) {
      return data_weight * over_planes([&](int plane) { return term(plane, a) * term(plane, b); });
    };

    const Func field = clamped(flow, width);
    const Expr left = link(field, x, y, 1, 0);
    const Expr up = link(field, x, y, 0, 1);
    // The last term is for a single pixel, which has no link.
    const Expr links =
        left + up + link(field, x + 1, y, 1, 0) + link(field, x, y + 1, 0, 1) + 1e-12F;

    std::vector<Expr> planes(kBroxPlanes);
    planes[kLinkLeft] = left;
    planes[kLinkUp] = up;
    planes[kInverseU] = 1.0F / (moment(0, 0) + links);
    planes[kInverseV] = 1.0F / (moment(1, 1) + links);
    planes[kCoupling] = moment(0, 1);
    planes[kPullU] = -moment(0, 2);
    planes[kPullV] = -moment(1, 2);
    Func equations("equations");
    equations(x, y) = Tuple(planes);
    system(x, y, c) = mux(c, Tuple(equations(x, y)));

    are_planes({system, terms, flow});
    apply_schedule(PerPixel{.output = system, .channels = kBroxPlanes, .shared = {equations}});
  }

 private:
  /// The derivative of sqrt(s + epsilon^2).
  static Expr robust_weight(const Expr& squared) { return 0.5F / sqrt(squared + 1e-6F); }

  /// The diffusivity between (column, row) and the pixel (dx, dy) before it.
  Expr link(const Func& field, const Expr& column, const Expr& row, int dx, int dy) {
    const Expr squared = sum_of(2, [&](int component) {
      const auto at = [&](int back, int aside) {
        return field(column - back * dx + aside * dy, row - back * dy + aside * dx, component);
      };
      const Expr along = at(0, 0) - at(1, 0);
      const Expr aside = 0.25F * ((at(0, 1) - at(0, -1)) + (at(1, 1) - at(1, -1)));
      return along * along + aside * aside;
    });
    const Expr exists = dx == 1 ? column > 0 && column < width : row > 0 && row < flow.height();
    return select(exists, robust_weight(squared), 0.0F);
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::BroxWeigh, kernel)
