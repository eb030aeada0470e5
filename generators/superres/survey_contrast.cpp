#include "generators/ingest/level.h"
#include "schedules/kernel.h"
#include "schedules/superres/survey.h"

namespace haliflow::superres {

/// Sums the steps between adjacent pixels, and their roots. The ratio gives the size of a typical
/// step, however much of the frame is flat.
class SurveyContrast : public Kernel<SurveyContrast> {
 public:
  Input<Buffer<float, 3>> frame{"frame"};
  Input<float> stated_gain{"stated_gain"};
  Input<Buffer<float, 0>> found_gain{"found_gain"};
  Input<int> width{"width"};
  Output<Buffer<int32_t, 1>> sums{"sums"};

  void generate() {
    const Func pixels = clamped(frame, width);
    Expr step = 0.0F;
    for (int channel = 0; channel < kMaxChannels; ++channel) {
      const auto at = [&](int right, int down) {
        return level_of(pixels(x + right, y + down, min(channel, frame.channels() - 1)),
                        chosen_gain(stated_gain, found_gain()), kBrightest);
      };
      step = max(step, abs(at(1, 0) - at(0, 0)), abs(at(0, 1) - at(0, 0)));
    }
    step = min(step, 100.0F);
    Func terms("terms");
    terms(x, y) = {step, sqrt(step)};

    are_planes({frame});
    apply_schedule(Survey(terms, width, frame.height(), sums));
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::SurveyContrast, kernel)
