#include "generators/stereo/board.h"
#include "schedules/kernel.h"
#include "schedules/stereo/levels.h"

namespace haliflow::stereo {

/// What a finished level's children need to choose their candidates: a plane for each slot.
class Bequeath : public Kernel<Bequeath> {
 public:
  Input<Buffer<void, 5>> level{"level"};
  Input<int> width{"width"};
  Input<int> sweeps_done{"sweeps_done"};
  Output<Buffer<int32_t, 3>> bequests{"bequests"};

  void generate() {
    const Func slots = Board(level, width, sweeps_done).slots(Pixel::at(x, y));
    const Tuple slot = slots(c % kSlotRun, x, y, c / kSlotRun);
    bequests(x, y, c) = cast<int>(cast<uint32_t>(round(Board::all_heard(slot))) << kLabelBits) |
                        cast<int>(slot[Board::kLabel]);

    are_planes({bequests});
    apply_schedule(LevelReader{.output = bequests, .source = level, .fold = {.slots = slots}});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Bequeath, kernel)
