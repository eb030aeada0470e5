#include "generators/neighbours.h"
#include "generators/superres/placement.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// Takes from a frame's samples their local mean difference to the base frame. They then add only
/// detail, and neither flicker, a fade nor a faint ghost.
class MatchBrightness : public Kernel<MatchBrightness> {
 public:
  Input<Buffer<float, 3>> samples{"samples"};
  Input<Buffer<float, 3>> differences{"differences"};
  Input<Buffer<int32_t, 3>> placements{"placements"};
  Input<int> width{"width"};
  Output<Buffer<float, 3>> matched{"matched"};

  void generate() {
    constexpr int kReach = 3;
    constexpr int kSide = 2 * kReach + 1;
    const auto weighted_sum = [&](const auto& term) {
      return sum_of(kSide * kSide, [&](int tap) {
        const int right = tap % kSide - kReach;
        const int down = tap / kSide - kReach;
        return field_of(beside(placements, width, right, down, 0), kWeightField) *
               term(right, down);
      });
    };
    Func weights("weights");
    weights(x, y) = weighted_sum([](int, int) { return 1; }) + 0.5F * kWeightSteps;
    matched(x, y, c) = samples(x, y, c) - weighted_sum([&](int right, int down) {
                                            return beside(differences, width, right, down, c);
                                          }) / weights(x, y);

    are_planes({matched, samples, differences, placements});
    apply_schedule(PerPixel{.output = matched, .shared = {weights}});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::MatchBrightness, kernel)
