#include <array>

#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/separable.h"

namespace haliflow {

/// A band-pass filter. It removes most of an image's local mean, which changes with the light, and
/// optionally its finest detail, which is noise and aliasing.
class ExtractTexture : public Kernel<ExtractTexture> {
 public:
  Input<Buffer<float, 3>> images{"images"};
  Input<int> width{"width"};
  /// The weight of each of a pixel's two neighbours along an axis, from 0 to 0.25.
  Input<float> smoothing{"smoothing"};
  Output<Buffer<float, 3>> texture{"texture"};

  void generate() {
    const auto fine = [&](const auto& at) {
      return at(0) + smoothing * (at(-1) + at(1) - 2 * at(0));
    };
    const auto coarse = [](const auto& at) {
      constexpr std::array<float, 7> kBinomial = {1, 6, 15, 20, 15, 6, 1};
      return sum_of(7, [&](int k) { return kBinomial[k] / 64 * at(k - 3); });
    };

    const Func image = clamped(images, width);
    const auto column = [&](int offset) { return Expr(image(x, y + offset, c)); };
    Func down("down");
    down(x, y, c) = {fine(column), coarse(column)};
    const auto row = [&](int element) {
      return [&down, element](int offset) { return Expr(down(x + offset, y, c)[element]); };
    };
    // What is left of the mean still guides the flow where there is no texture.
    constexpr float kShareRemoved = 0.88F;
    texture(x, y, c) = fine(row(0)) - kShareRemoved * coarse(row(1));

    are_planes({texture, images});
    apply_schedule(Separable{down, texture});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::ExtractTexture, kernel)
