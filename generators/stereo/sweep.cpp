#include "generators/stereo/board.h"
#include "schedules/kernel.h"
#include "schedules/stereo/levels.h"

namespace haliflow::stereo {

/// The pixels of one colour send their four messages (Yang, Wang and Ahuja, 2010). Each is
/// normalised to a least value of 0, not a mean of 0, so it needs no rounding and cannot overflow.
class Sweep : public Kernel<Sweep> {
 public:
  Input<Buffer<void, 5>> level{"level"};
  Input<int> width{"width"};
  Input<int> sweeps_done{"sweeps_done"};
  /// The cost of a jump by one disparity, and of any jump at most.
  Input<float> single_jump{"single_jump"};
  Input<float> max_jump{"max_jump"};
  Output<Buffer<void, 5>> sent{"sent"};

  void generate() {
    const Board board(level, width, sweeps_done);
    const Pixel pixel = Pixel::of_colour(sweeps_done % 2, x, y);
    const Func slots = board.slots(pixel);

    std::vector<Expr> their_labels;
    for (int to = 0; to < kDirections; ++to) {
      their_labels.push_back(board.label(pixel.towards(to)));
    }
    Func targets("targets");
    targets(s, x, y, g) = Tuple(their_labels);

    // For each direction: the cheapest way to each of a run of the receiver's slots, and then the
    // cheapest of the sender's own.
    const auto element = [](int to, int theirs) { return to * (kSlotRun + 1) + theirs; };
    Func least("least");
    least(x, y, g) = Tuple(std::vector<Expr>(element(kDirections, 0), Halide::Float(32).max()));
    const RDom run(0, board.runs(), "run");
    std::vector<Expr> lowered = Tuple(least(x, y, g)).as_vector();
    for (int own = 0; own < kSlotRun; ++own) {
      const Tuple slot = slots(own, x, y, run);
      for (int to = 0; to < kDirections; ++to) {
        const auto heard = [&](int direction) { return slot[Board::kHeard + direction]; };
        // All that it heard, except what came from the receiver.
        const int sideways = (to & 2) ^ 2;
        const Expr belief =
            slot[Board::kCost] + (heard(sideways) + heard(sideways + 1)) + heard(to);
        for (int theirs = 0; theirs < kSlotRun; ++theirs) {
          const Expr jump = abs(slot[Board::kLabel] - targets(theirs, x, y, g)[to]);
          Expr& cheapest = lowered[element(to, theirs)];
          cheapest = min(cheapest, jump * single_jump + belief);
        }
        lowered[element(to, kSlotRun)] = min(lowered[element(to, kSlotRun)], belief);
      }
    }
    least(x, y, g) = Tuple(lowered);

    std::vector<Expr> messages;
    for (int to = 0; to < kDirections; ++to) {
      std::vector<Expr> by_slot;
      for (int theirs = 0; theirs < kSlotRun; ++theirs) {
        const Expr excess =
            least(x, y, g)[element(to, theirs)] - least(x, y, g)[element(to, kSlotRun)];
        by_slot.push_back(cast(level.type(), min(excess, max_jump)));
      }
      messages.push_back(mux(s, by_slot));
    }
    sent(s, x, y, g, f) = mux(f, messages);

    apply_schedule(LevelWriter{sent, kDirections, level, {least, run.x, slots}, targets});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Sweep, kernel)
