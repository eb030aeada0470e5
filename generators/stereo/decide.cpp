#include "generators/stereo/board.h"
#include "schedules/kernel.h"
#include "schedules/stereo/levels.h"

namespace haliflow::stereo {

/// Each pixel's label with the least belief, the first on ties, in steps of kStepsPerPixel.
class Decide : public Kernel<Decide> {
 public:
  Input<Buffer<void, 5>> level{"level"};
  Input<int> width{"width"};
  Input<int> sweeps_done{"sweeps_done"};
  Output<Buffer<int32_t, 3>> labels{"labels"};

  void generate() {
    const Board board(level, width, sweeps_done);
    const Func slots = board.slots(Pixel::at(x, y));
    Func winner("winner");
    winner(x, y) = {Halide::Float(32).max(), 0.0F};
    const RDom run(0, board.runs(), "run");
    Tuple best = winner(x, y);
    for (int i = 0; i < kSlotRun; ++i) {
      const Tuple slot = slots(i, x, y, run);
      const Expr belief = slot[Board::kCost] + Board::all_heard(slot);
      best = select(belief < best[0], Tuple(belief, slot[Board::kLabel]), best);
    }
    winner(x, y) = best;
    labels(x, y, c) = cast<int>(winner(x, y)[1] * kStepsPerPixel);

    are_planes({labels});
    apply_schedule(LevelReader{labels, level, {winner, run.x, slots}});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Decide, kernel)
