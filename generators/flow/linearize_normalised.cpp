#include "generators/flow/cubic.h"
#include "generators/flow/linearize.h"

namespace haliflow {

/// The slope is the mean of both images' (Wedel, Pock, Zach, Bischof and Cremers, 2009), and the
/// term is divided by its length, so that strong edges do not outweigh the rest (Zimmer, Bruhn and
/// Weickert, 2011).
class LinearizeNormalised : public Linearize<LinearizeNormalised> {
 public:
  /// A slope of 1 / `damping` halves a term's weight; 0 leaves all weights at 1.
  Input<float> damping{"damping"};
  Output<Buffer<float, 3>> terms{"terms"};

  Tuple compare(const Expr& to_x, const Expr& to_y) {
    const Func own = clamped(first, width);
    const Func other = clamped(second, width);
    const Cubic across(to_x, width);
    const Cubic down(to_y, first.height());
    const Expr slope_x = 0.5F * filter(other, across.slope, down.value) +
                         0.25F * (own(x + 1, y, c) - own(x - 1, y, c));
    const Expr slope_y = 0.5F * filter(other, across.value, down.slope) +
                         0.25F * (own(x, y + 1, c) - own(x, y - 1, c));
    const Expr mismatch = filter(other, across.value, down.value) - first(x, y, c);

    const Expr weight = 1.0F / (1.0F + damping * hypot(slope_x, slope_y));
    // A pixel that leaves the picture has nothing to match, and follows its neighbours.
    const Expr trust = select(lands_inside(to_x, to_y, width, first.height()), weight, 0.0F);
    return {slope_x * trust, slope_y * trust, mismatch * weight};
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::LinearizeNormalised, kernel)
