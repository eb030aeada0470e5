#include <limits>

#include "generators/vocabulary.h"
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
    const auto tap_x = [&](int tap) { return x + (tap % 3 - 1) * spacing; };
    const auto tap_y = [&](int tap) { return y + (tap / 3 - 1) * spacing; };
    const auto read = [&](const Halide::ImageParam& planes, int tap, const Expr& plane) {
      return overread(planes, tap_x(tap), tap_y(tap), plane);
    };
    const auto inside = [&](int tap) {
      return is_inside(tap_x(tap), tap_y(tap), width, primal.height());
    };

    // In grey levels: each halves a weight.
    constexpr float kUnlike = 10;
    constexpr float kMismatched = 2;
    std::vector<Expr> tap_weights;
    for (int tap = 0; tap < kTaps; ++tap) {
      const Expr unlike = (read(images, tap, 0) - images(x, y, 0)) / kUnlike;
      const Expr residual = read(terms, tap, 0) * read(primal, tap, 0) +
                            read(terms, tap, 1) * read(primal, tap, 1) + read(terms, tap, 2);
      const Expr mismatched = min(abs(residual) / kMismatched, 1e6F);
      tap_weights.push_back(select(
          inside(tap), 1.0F / ((1.0F + unlike * unlike) * (1.0F + mismatched * mismatched)), 0.0F));
    }
    Func weights("weights");
    weights(x, y) = Tuple(tap_weights);

    std::vector<Expr> values;
    for (int tap = 0; tap < kTaps; ++tap) {
      values.push_back(select(inside(tap), read(primal, tap, c), primal(x, y, c)));
    }
    filtered(x, y, c) = median(values, weights(x, y));

    are_planes({filtered, primal, terms, images});
    apply_schedule(PerPixel{.output = filtered, .channels = unknowns, .shared = {weights}});
  }

 private:
  static constexpr int kTaps = 9;

  /// The least value that has half of the weight at or below it.
  static Expr median(const std::vector<Expr>& values, const Tuple& weights) {
    std::vector<Expr> weight_up_to = weights.as_vector();
    for (int i = 0; i < kTaps; ++i) {
      for (int j = i + 1; j < kTaps; ++j) {
        const Expr in_order = values[i] <= values[j];
        weight_up_to[j] += select(in_order, weights[i], 0.0F);
        weight_up_to[i] += select(in_order, 0.0F, weights[j]);
      }
    }
    const Expr half = 0.5F * sum_of(kTaps, [&](int tap) { return weights[tap]; });
    const Expr none = std::numeric_limits<float>::max();
    Expr least = none;
    for (int tap = 0; tap < kTaps; ++tap) {
      least = min(least, select(weight_up_to[tap] >= half, values[tap], none));
    }
    return least;
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::WeightedMedian, kernel)
