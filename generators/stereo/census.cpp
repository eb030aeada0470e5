#include "generators/vocabulary.h"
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
    const auto grey = [&](int right, int down) {
      return select(x + right >= 0 && x + right < width, overread(greys, x + right, y + down, c),
                    overread(greys, x, y + down, c));
    };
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
    // 12, 5, 2 and 0.6 grey levels across two pixels, between the values that 8-bit images take.
    for (const int threshold : {-388, -164, -68, -20, 20, 68, 164, 388}) {
      bits.push_back(sobel > threshold);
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
