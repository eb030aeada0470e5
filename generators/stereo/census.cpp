#include "generators/neighbours.h"
#include "generators/stereo/formats.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// The census transform of Zabih and Woodfill (1994) over 5x5 pixels, which no change of exposure
/// alters. The other 8 bits place the horizontal gradient on a scale, and so tell strong edges from
/// faint ones.
class Census : public Kernel<Census> {
 public:
  Input<Buffer<int32_t, 3>> greys{"greys"};
  Input<int> width{"width"};
  Output<Buffer<int32_t, 3>> features{"features"};

  void generate() {
    const auto grey = [&](int right, int down) { return beside(greys, width, right, down, c); };
    std::vector<Expr> bits;
    for (int down = -2; down <= 2; ++down) {
      for (int right = -2; right <= 2; ++right) {
        if (right != 0 || down != 0) {
          bits.push_back(grey(right, down) > grey(0, 0));
        }
      }
    }
    const auto slope = [&](int down) { return grey(1, down) - grey(-1, down); };
    const Expr sobel = slope(-1) + 2 * slope(0) + slope(1);
    // In grey levels across two pixels.
    for (const double threshold : {-12.0, -5.0, -2.0, -0.625, 0.625, 2.0, 5.0, 12.0}) {
      bits.push_back(sobel > static_cast<int>(threshold * 4 * kGreyStepsPerLevel));
    }
    Expr word = Halide::cast<uint32_t>(0);
    for (size_t i = 0; i < bits.size(); ++i) {
      word = word | select(bits[i], Expr(uint32_t{1} << i), Expr(uint32_t{0}));
    }
    features(x, y, c) = cast<int>(word);

    are_planes({features, greys});
    apply_schedule(PerPixel{.output = features, .channels = 1, .in_groups = true});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Census, kernel)
