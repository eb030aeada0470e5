#include <array>

#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {
namespace {

/// Catmull-Rom interpolation along one axis, of an image and of its central difference, as weights
/// on the same six pixels. That takes 32 reads a pixel, where three warped images would take 48.
struct CubicTaps {
  static constexpr int kCount = 6;

  CubicTaps(const Expr& position, const Expr& size) {
    // Further out, every tap reads the edge pixel anyway.
    const Expr near = clamp(position, -1.0F, cast<float>(size));
    const Expr t = near - floor(near);
    first = cast<int>(floor(near)) - 2;
    value = {0.0F,
             t * (t * (1.0F - 0.5F * t) - 0.5F),
             t * t * (1.5F * t - 2.5F) + 1.0F,
             t * (t * (2.0F - 1.5F * t) + 0.5F),
             t * t * (0.5F * t - 0.5F),
             0.0F};
    // A tap outside takes the edge pixel's difference, which is not that of the repeated edge.
    for (const int k : {1, 2}) {
      move_weight(k, k + 1, first + k < 0);
    }
    for (const int k : {4, 3, 2}) {
      move_weight(k, k - 1, first + k >= size);
    }
    for (int k = 0; k < kCount; ++k) {
      slope[k] = 0.5F * (value[std::max(k - 1, 0)] - value[std::min(k + 1, kCount - 1)]);
    }
  }

  Expr first;
  std::array<Expr, kCount> value;
  std::array<Expr, kCount> slope;

 private:
  void move_weight(int from, int to, const Expr& outside) {
    const Expr moved = select(outside, value[from], 0.0F);
    value[to] += moved;
    value[from] -= moved;
  }
};

}  // namespace

/// Linearises brightness constancy about the current flow: with these planes, the residual of a
/// flow (u, v) is terms[0] u + terms[1] v + terms[2]. Zach, Pock and Bischof (2007), equation 9.
class TvL1Linearize : public Kernel<TvL1Linearize> {
 public:
  /// The first and the second image.
  Input<Buffer<float, 3>> images{"images"};
  Input<Buffer<float, 3>> flow{"flow"};
  Input<int> width{"width"};
  Output<Buffer<float, 3>> terms{"terms"};

  void generate() {
    const Func image = clamped(images, width);
    const Expr u = flow(x, y, 0);
    const Expr v = flow(x, y, 1);
    const CubicTaps across(x + u, width);
    const CubicTaps down(y + v, images.height());

    using Weights = std::array<Expr, CubicTaps::kCount>;
    const auto filter = [&](const Weights& row_weights, const Weights& column_weights) {
      return sum_of(CubicTaps::kCount, [&](int j) {
        return column_weights[j] * sum_of(CubicTaps::kCount, [&](int i) {
                 return row_weights[i] * image(across.first + i, down.first + j, 1);
               });
      });
    };
    Func warped("warped");
    warped(x, y) = {filter(across.slope, down.value), filter(across.value, down.slope),
                    filter(across.value, down.value)};

    const Expr slope_x = warped(x, y)[0];
    const Expr slope_y = warped(x, y)[1];
    const Expr offset = warped(x, y)[2] - slope_x * u - slope_y * v - images(x, y, 0);
    terms(x, y, c) = mux(c, {slope_x, slope_y, offset});

    are_planes({terms, images, flow});
    apply_schedule(PerPixel{.output = terms, .channels = 3, .shared = {warped}});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::TvL1Linearize, kernel)
