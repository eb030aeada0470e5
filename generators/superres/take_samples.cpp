#include "generators/ingest/level.h"
#include "generators/superres/track.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// For each pixel of the base frame, the nearest pixel of another frame, in stretched grey levels.
class TakeSamples : public Kernel<TakeSamples> {
 public:
  Input<Buffer<float, 3>> frame{"frame"};
  Input<float> stated_gain{"stated_gain"};
  Input<Buffer<float, 0>> found_gain{"found_gain"};
  Input<Buffer<int32_t, 1>> contrast_sums{"contrast_sums"};
  Input<Buffer<float, 3>> track{"track"};
  Input<int> width{"width"};
  Input<int> scale{"scale"};
  Output<Buffer<float, 3>> samples{"samples"};

  void generate() {
    const Expr value = clamped(frame, width)(Landing(x, track(x, y, 0), scale).pixel,
                                             Landing(y, track(x, y, 1), scale).pixel, c);
    samples(x, y, c) = level_of(value, chosen_gain(stated_gain, found_gain()), kBrightest) *
                       contrast_stretch(contrast_sums);

    are_planes({samples, frame, track});
    is_survey_result(contrast_sums);
    apply_schedule(PerPixel{.output = samples});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::TakeSamples, kernel)
