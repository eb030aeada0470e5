#include "generators/flow/cubic.h"
#include "generators/flow/linearize.h"

namespace haliflow {
namespace {

/// The taps that interpolate an image's central difference, given those that interpolate the image.
/// All three values then take 32 reads a pixel, where three warped images would take 48.
Taps central_difference(const Taps& value, const Expr& size) {
  const Expr first = value.first - 1;
  std::vector<Expr> weights = {0.0F};
  weights.insert(weights.end(), value.weights.begin(), value.weights.end());
  weights.emplace_back(0.0F);

  // A tap outside takes the edge pixel's difference, which is not that of the repeated edge.
  const auto move_weight = [&](int from, int to, const Expr& outside) {
    const Expr moved = select(outside, weights[from], 0.0F);
    weights[to] += moved;
    weights[from] -= moved;
  };
  for (const int k : {1, 2}) {
    move_weight(k, k + 1, first + k < 0);
  }
  for (const int k : {4, 3, 2}) {
    move_weight(k, k - 1, first + k >= size);
  }

  Taps difference{first, {}};
  for (int k = 0; k < 6; ++k) {
    difference.weights.push_back(0.5F *
                                 (weights[std::max(k - 1, 0)] - weights[std::min(k + 1, 5)]));
  }
  return difference;
}

}  // namespace

/// Brightness constancy as OpenCV has it: the second image and its central differences are warped,
/// and positions outside it are clamped.
class LinearizeBrightness : public Linearize<LinearizeBrightness> {
 public:
  Output<Buffer<float, 3>> terms{"terms"};

  Tuple compare(const Expr& to_x, const Expr& to_y) {
    const Func image = clamped(second, width);
    const Taps across = Cubic(to_x, width).value;
    const Taps down = Cubic(to_y, first.height()).value;
    return {filter(image, central_difference(across, width), down),
            filter(image, across, central_difference(down, first.height())),
            filter(image, across, down) - first(x, y, c)};
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::LinearizeBrightness, kernel)
