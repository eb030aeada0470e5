#include "generators/superres/placement.h"
#include "generators/superres/trust.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// The placements of a frame's samples.
class Place : public Kernel<Place> {
 public:
  Input<Buffer<float, 3>> track{"track"};
  Input<Buffer<float, 3>> samples{"samples"};
  Input<Buffer<float, 3>> differences{"differences"};
  Input<Buffer<float, 3>> base{"base"};
  Input<int> width{"width"};
  Input<Buffer<int32_t, 1>> noise_sums{"noise_sums"};
  Input<Buffer<int32_t, 1>> trust_sums{"trust_sums"};
  Input<int> scale{"scale"};
  /// From the base frame, in frames.
  Input<int> distance{"distance"};
  Output<Buffer<int32_t, 3>> placements{"placements"};

  void generate() {
    const Landing across(x, track(x, y, 0), scale);
    const Landing down(y, track(x, y, 1), scale);
    const Expr noise = noise_level(noise_sums);
    const Trust trust(track, differences, base, width, noise);
    const Expr counts =
        is_inside(across.pixel, down.pixel, width, base.height()) && !is_beyond_a_cut(trust_sums);
    // Errors of the flow add up, and the scene changes.
    const Expr nearness = pow(0.92F, cast<float>(distance));
    // Where much of a frame fails the tests, much of the rest passes by chance. That costs most at
    // small scales, where the base frame alone comes close.
    const Expr credit = pow(clamp(agreement(trust_sums) / 0.75F, 1e-3F, 1.0F), 6.0F / scale);
    // A copy of the base frame is no further evidence, and refutes a flow that says it moved.
    const Expr novelty = min(change() / max(0.5F * (noise * noise + trust.energy), 1e-3F), 1.0F);
    const Expr weight =
        select(distance == 0, 1.0F, counts, trust.weight * nearness * credit * novelty, 0.0F);
    placements(x, y, c) = as_field(across.offset, kOffsetSteps, 0) |
                          as_field(down.offset, kOffsetSteps, 1) |
                          as_field(weight, kWeightSteps, kWeightField);

    are_planes({placements, track, samples, differences, base});
    is_survey_result(noise_sums);
    is_survey_result(trust_sums);
    apply_schedule(PerPixel{.output = placements, .channels = 1});
  }

 private:
  /// The mean square by which the samples differ from the base frame's own pixels, in the channel
  /// where that is most.
  Expr change() {
    Expr most = 0.0F;
    for (int channel = 0; channel < kMaxChannels; ++channel) {
      const Expr plane = min(channel, base.channels() - 1);
      most = max(most, mean_around([&](int right, int down) {
                   return pow(beside(samples, width, right, down, plane) -
                                  beside(base, width, right, down, plane),
                              2);
                 }));
    }
    return most;
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::Place, kernel)
