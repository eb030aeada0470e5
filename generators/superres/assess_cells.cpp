#include "generators/superres/placement.h"
#include "generators/superres/survey.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// What follows from the noise and the summed weight of a cell's samples. Plane 0 is the slope of
/// the data term's sign, and plane 1 the confidence in the result.
class AssessCells : public Kernel<AssessCells> {
 public:
  Input<Buffer<int32_t, 3>> placements{"placements"};
  Input<Buffer<int32_t, 1>> noise_sums{"noise_sums"};
  Input<int> scale{"scale"};
  /// The most that one sample moves a pixel.
  Input<float> pull{"pull"};
  Output<Buffer<float, 3>> assessment{"assessment"};

  void generate() {
    const RDom frame(0, placements.channels(), "frame");
    Func steps("steps");
    steps(x, y) = 0.0F;
    steps(x, y) += field_of(placements(x, y, frame), kWeightField);
    const Expr weight = steps(x, y) / kWeightSteps;
    const Expr noise = noise_level(noise_sums);
    // Noise widens the linear part, which averages it and leaves more to the prior. So do the
    // neighbours' errors of place, which matter most where the prior is weak.
    const Expr linear_part = 1 + 0.75F * pull * weight + 6 * noise * noise / (noise + 8) +
                             16 * (weight - 1) / (scale * scale * scale);
    // One frame cannot tell noise, which needs smoothing, from fine texture, which needs
    // sharpening. So it takes a clean frame, or one more frame's worth of samples.
    const Expr confidence = clamp(2 / (2 + noise * noise) + weight - 1, 0.0F, 1.0F);
    assessment(x, y, c) = mux(c, {1 / linear_part, confidence});

    are_planes({assessment, placements});
    is_survey_result(noise_sums);
    apply_schedule(PerPixel{.output = assessment, .channels = 2, .shared = {steps}});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::AssessCells, kernel)
