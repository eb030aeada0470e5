#include <array>

#include "generators/flow/smoothing.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/separable.h"

namespace haliflow {

/// A band-pass filter. It removes an image's local mean, which changes with the light, and
/// optionally its finest detail, which is noise and aliasing.
class ExtractTexture : public Kernel<ExtractTexture> {
 public:
  Input<Buffer<float, 3>> images{"images"};
  Input<int> width{"width"};
  /// The weight of each of a pixel's two neighbours along an axis, from 0 to 0.25.
  Input<float> smoothing{"smoothing"};

  Output<Buffer<float, 3>> texture{"texture"};

  void generate() {
    const auto fine = [&](const auto& at) { return smoothed(at, smoothing); };
    const auto coarse = [](const auto& at) {
      constexpr std::array<float, 7> kBinomial = {1, 6, 15, 20, 15, 6, 1};
      return sum_of(7, [&](int k) { return kBinomial[k] / 64 * at(k - 3); });
    };

    const auto column = along_column(images);
    Func down("down");
    down(x, y, c) = {fine(column), coarse(column)};
    const Func wide = widened(down, width);

    texture(x, y, c) = fine(along_row(wide, c, 0)) - coarse(along_row(wide, c, 1));

    are_planes({texture, images});
    apply_schedule(Separable{down, wide, texture, 3});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::ExtractTexture, kernel)
