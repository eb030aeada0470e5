#include "generators/ingest/level.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Turns a caller's image into one plane of grey, with white at 255.
class Ingest : public Kernel<Ingest> {
 public:
  /// Red, green and blue, which for a grey image are 0 apart.
  Input<Buffer<void, 3>> image{"image"};
  /// What wide samples are multiplied by.
  Input<float> stated_gain{"stated_gain"};
  Input<Buffer<float, 0>> found_gain{"found_gain"};
  /// Their magnitudes stop here.
  Input<float> brightest{"brightest"};
  Output<Buffer<float, 3>> grey{"grey"};

  void generate() {
    const Expr column = min(likely(x), image.width() - 1);
    const auto sample = [&](int channel) { return image(column, y, channel); };
    if (image.type().bits() == 8) {
      const auto wide = [&](int channel) { return cast<int32_t>(sample(channel)); };
      grey(x, y, c) = cast<float>(
          (kRed * wide(0) + kGreen * wide(1) + kBlue * wide(2) + kWeightSum / 2) / kWeightSum);
    } else {
      const auto level = [&](int channel) {
        return level_of(sample(channel), chosen_gain(stated_gain, found_gain()), brightest);
      };
      // In this form, equal channels give their own value exactly.
      const Expr green = level(1);
      grey(x, y, c) = green + (level(0) - green) * (float{kRed} / kWeightSum) +
                      (level(2) - green) * (float{kBlue} / kWeightSum);
    }

    is_strided(image);
    are_planes({grey});
    const Expr is_dense_grey = image.dim(0).stride() == 1 && image.dim(2).stride() == 0;
    apply_schedule(PerPixel{.output = grey, .channels = 1, .run = 4, .is_dense = is_dense_grey});
  }

 private:
  static constexpr int kRed = 9798;
  static constexpr int kGreen = 19235;
  static constexpr int kBlue = 3735;
  static constexpr int kWeightSum = kRed + kGreen + kBlue;
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::Ingest, kernel)
