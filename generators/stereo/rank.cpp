#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// Finds each pixel's best candidates, in order, as keys: the bits of the score as a float, with
/// the candidate's index in place of the lowest. So ties go to the first.
class Rank : public Kernel<Rank> {
 public:
  /// The planes of `keys`.
  GeneratorParam<int> places{"places", 4, 4, 32};
  /// There are no messages, and a score is a data cost.
  GeneratorParam<bool> coarsest{"coarsest", false};

  Input<Buffer<int32_t, 3>> costs{"costs"};
  Input<int> candidates{"candidates"};
  Input<uint32_t> index_mask{"index_mask"};
  /// On the coarsest level, whether the local minima of the cost come before all the rest.
  Input<bool> prefers_minima{"prefers_minima"};
  /// From a cost to the units of the messages.
  Input<float> cost_scale{"cost_scale"};
  Input<int> first_row{"first_row"};
  Input<Buffer<int32_t, 3>> bequests{"bequests"};
  /// Whether the places follow those of an earlier launch, whose last key is in `earlier`.
  Input<bool> resumes{"resumes"};
  Input<Buffer<int32_t, 3>> earlier{"earlier"};
  Output<Buffer<int32_t, 3>> keys{"keys"};

  void generate() {
    const Expr none = Halide::UInt(32).max();
    Func best("best");
    best(x, y) = Tuple(std::vector<Expr>(places, none));

    // Several candidates a step, so that their loads overlap.
    const RDom step(0, (candidates + kSlotRun - 1) / kSlotRun, "step");
    std::vector<Expr> sorted = Tuple(best(x, y)).as_vector();
    const Expr least = select(resumes, cast<uint32_t>(earlier(x, y, 0)) + 1, 0);
    for (int i = 0; i < kSlotRun; ++i) {
      const Expr index = step * kSlotRun + i;
      const Expr key = key_of(index);
      Expr loser = select(index < candidates && key >= least, key, none);
      for (Expr& place : sorted) {
        loser = max(std::exchange(place, min(place, loser)), loser);
      }
    }
    best(x, y) = Tuple(sorted);
    keys(x, y, c) = cast<int>(mux(c, Tuple(best(x, y))));

    are_planes({keys, costs, earlier});
    are_planes({bequests});
    apply_schedule(PerPixel{.output = keys, .channels = places, .shared = {best}});
  }

 private:
  Expr key_of(const Expr& index) {
    const auto cost = [&](const Expr& at) {
      return costs(x, y, clamp(at, 0, min(candidates, costs.channels()) - 1));
    };
    Expr score = cast<float>(cost(index));
    if (!coarsest) {
      const Expr bequest =
          overread(bequests, x / 2, (y + first_row) / 2, min(index, bequests.channels() - 1));
      score = round(score * cost_scale) + cast<float>(bequest >> kLabelBits);
    }
    Expr key = (Halide::reinterpret<uint32_t>(score) & ~index_mask) | cast<uint32_t>(index);
    if (!coarsest) {
      return key;
    }
    // The ends of the range and the start of a flat stretch count, so the cheapest always does.
    const Expr is_minimum =
        (index == 0 || cost(index) < cost(index - 1)) && cost(index) <= cost(index + 1);
    return select(prefers_minima && is_minimum, key, key | Expr(uint32_t{1} << 31));
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Rank, kernel)
