#include "generators/flow/cubic.h"
#include "generators/tvl1/linearize.h"

namespace haliflow {

/// Constancy of the images from ExtractTexture. The slope is the mean of both images' (Wedel, Pock,
/// Zach, Bischof and Cremers, 2009), and the term is divided by its length, so that strong edges do
/// not outweigh the rest (Zimmer, Bruhn and Weickert, 2011).
class LinearizeTexture : public TvL1Linearize<LinearizeTexture> {
 public:
  Tuple compare(const Func& image, const Expr& to_x, const Expr& to_y) {
    const Cubic across(to_x, width);
    const Cubic down(to_y, images.height());
    const Expr slope_x = 0.5F * filter(image, 1, across.slope, down.value) +
                         0.25F * (image(x + 1, y, 0) - image(x - 1, y, 0));
    const Expr slope_y = 0.5F * filter(image, 1, across.value, down.slope) +
                         0.25F * (image(x, y + 1, 0) - image(x, y - 1, 0));
    const Expr mismatch = filter(image, 1, across.value, down.value) - images(x, y, 0);

    // Slopes far below this, in grey levels a pixel, are mostly noise and keep their small weight.
    constexpr float kFaintSlope = 5;
    const Expr weight = kFaintSlope / (kFaintSlope + hypot(slope_x, slope_y));
    // A pixel that leaves the picture has nothing to match, and follows its neighbours.
    const auto stays = [](const Expr& position, const Expr& side) {
      return position >= -0.5F && position <= side - 0.5F;
    };
    const Expr trust = select(stays(to_x, width) && stays(to_y, images.height()), weight, 0.0F);
    return {slope_x * trust, slope_y * trust, mismatch * weight};
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::LinearizeTexture, kernel)
