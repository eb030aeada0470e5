#include "generators/median.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Replaces each unknown by its weighted median over a sparse 3x3 grid. A neighbour counts for more
/// if it looks like this pixel and its own flow matches, which removes outliers and moves the edges
/// of the flow to those of the image. After Sun, Roth and Black (2010), with 9 taps for their 225.
class WeightedMedian : public Kernel<WeightedMedian> {
 public:
  /// The planes of `primal`.
  GeneratorParam<int> unknowns{"unknowns", 2, 2, 3};

  Input<Buffer<float, 3>> primal{"primal"};
  /// From Linearize; the first three planes are used.
  Input<Buffer<float, 3>> terms{"terms"};
  /// The first image.
  Input<Buffer<float, 3>> images{"images"};
  Input<int> width{"width"};
  /// The distance between the grid's points.
  Input<int> spacing{"spacing"};
  Output<Buffer<float, 3>> filtered{"filtered"};

  void generate() {
    const SparseGrid grid{spacing, width, primal.height()};
    // In grey levels: each halves a weight.
    constexpr float kUnlike = 10;
    constexpr float kMismatched = 2;
    std::vector<Expr> tap_weights;
    for (int tap = 0; tap < SparseGrid::kTaps; ++tap) {
      const Expr unlike = (grid.read(images, tap, 0) - images(x, y, 0)) / kUnlike;
      const Expr residual = grid.read(terms, tap, 0) * grid.read(primal, tap, 0) +
                            grid.read(terms, tap, 1) * grid.read(primal, tap, 1) +
                            grid.read(terms, tap, 2);
      const Expr mismatched = min(abs(residual) / kMismatched, 1e6F);
      tap_weights.push_back(
          select(grid.has(tap),
                 1.0F / ((1.0F + unlike * unlike) * (1.0F + mismatched * mismatched)), 0.0F));
    }
    Func weights("weights");
    weights(x, y) = Tuple(tap_weights);

    std::vector<Expr> values;
    for (int tap = 0; tap < SparseGrid::kTaps; ++tap) {
      values.push_back(select(grid.has(tap), grid.read(primal, tap, c), primal(x, y, c)));
    }
    filtered(x, y, c) = weighted_median(values, Tuple(weights(x, y)).as_vector());

    are_planes({filtered, primal, terms, images});
    apply_schedule(PerPixel{.output = filtered, .channels = unknowns, .shared = {weights}});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::WeightedMedian, kernel)
