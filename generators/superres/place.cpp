#include "generators/superres/track.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// The placements of a frame's samples.
class Place : public Kernel<Place> {
 public:
  Input<Buffer<float, 3>> track{"track"};
  Input<Buffer<float, 3>> differences{"differences"};
  Input<Buffer<float, 3>> base{"base"};
  Input<int> width{"width"};
  Input<Buffer<int32_t, 1>> noise_sums{"noise_sums"};
  Input<Buffer<int32_t, 1>> trust_sums{"trust_sums"};
  Input<int> scale{"scale"};
  /// The weight of a perfect match in this frame.
  Input<float> most_weight{"most_weight"};
  Output<Buffer<int32_t, 3>> placements{"placements"};

  void generate() {
    const Landing across(x, track(x, y, 0), scale);
    const Landing down(y, track(x, y, 1), scale);
    const Trust trust(track, differences, base, width, noise_level(noise_sums));
    const Expr counts =
        is_inside(across.pixel, down.pixel, width, base.height()) && !is_beyond_a_cut(trust_sums);
    const auto field = [](const Expr& share, int steps, int index) {
      return Halide::cast<int>(round(clamp(share, 0.0F, 1.0F) * steps)) << (index * kFieldBits);
    };
    placements(x, y, c) = field(across.offset, kOffsetSteps, 0) |
                          field(down.offset, kOffsetSteps, 1) |
                          field(select(counts, trust.weight * most_weight, 0.0F), kWeightSteps, 2);

    are_planes({placements, track, differences, base});
    noise_sums.dim(0).set_bounds(0, 2);
    trust_sums.dim(0).set_bounds(0, 2);
    apply_schedule(PerPixel{.output = placements, .channels = 1});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::Place, kernel)
