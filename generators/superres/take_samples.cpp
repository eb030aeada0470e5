#include "generators/ingest/level.h"
#include "generators/superres/track.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// For each pixel of the base frame, the nearest pixel of another frame, in grey levels.
class TakeSamples : public Kernel<TakeSamples> {
 public:
  Input<Buffer<float, 3>> frame{"frame"};
  Input<float> stated_gain{"stated_gain"};
  Input<Buffer<float, 0>> found_gain{"found_gain"};
  Input<Buffer<float, 3>> track{"track"};
  Input<int> width{"width"};
  Input<int> scale{"scale"};
  Output<Buffer<float, 3>> samples{"samples"};

  void generate() {
    // Far above any highlight, and low enough for squares to stay finite.
    constexpr float kBrightest = 1e8F;
    const Expr value = clamped(frame, width)(Landing(x, track(x, y, 0), scale).pixel,
                                             Landing(y, track(x, y, 1), scale).pixel, c);
    samples(x, y, c) = level_of(value, chosen_gain(stated_gain, found_gain()), kBrightest);

    are_planes({samples, frame, track});
    apply_schedule(PerPixel{.output = samples});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::TakeSamples, kernel)
