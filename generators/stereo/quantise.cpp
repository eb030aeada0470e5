#include "generators/ingest/level.h"
#include "generators/stereo/features.h"
#include "generators/stereo/formats.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// Turns a caller's image into packed colours, or into greys.
class Quantise : public Kernel<Quantise> {
 public:
  /// Red, green and blue, which for a grey image are 0 apart.
  Input<Buffer<void, 3>> image{"image"};
  Input<float> stated_gain{"stated_gain"};
  Input<Buffer<float, 0>> found_gain{"found_gain"};
  Input<bool> keeps_colour{"keeps_colour"};
  Output<Buffer<int32_t, 3>> pixels{"pixels"};

  void generate() {
    pixels(x, y, c) = cast<int>(sum_of(3, [&](int index) {
      const PackedChannel& channel = kPackedChannels[index];
      const Expr level = level_of(image(min(x, image.width() - 1), y, index),
                                  chosen_gain(stated_gain, found_gain()), kBrightest);
      const Expr steps =
          cast<int>(round(level * select(keeps_colour, channel.weight * kColourStepsPerLevel,
                                         channel.weight * kGreyStepsPerLevel)));
      return select(keeps_colour,
                    cast<uint32_t>(steps + (1 << channel.bits) / 2) << channel.first_bit,
                    cast<uint32_t>(steps));
    }));

    is_strided(image);
    are_planes({pixels});
    apply_schedule(PerPixel{.output = pixels, .channels = 1, .run = 4});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Quantise, kernel)
