#include "generators/stereo/board.h"
#include "schedules/kernel.h"
#include "schedules/stereo/levels.h"

namespace haliflow::stereo {

/// Starts a band of a level's rows. Each pixel's slots take its best candidates, with half of the
/// messages that its parent heard about them.
class Inherit : public Kernel<Inherit> {
 public:
  /// There is no parent: a candidate's index is its label, and the messages are 0.
  GeneratorParam<bool> coarsest{"coarsest", false};

  Input<Buffer<int32_t, 3>> keys{"keys"};
  Input<uint32_t> index_mask{"index_mask"};
  Input<int> slots{"slots"};
  Input<Buffer<int32_t, 3>> costs{"costs"};
  Input<float> cost_scale{"cost_scale"};
  Input<int> width{"width"};
  Input<int> first_row{"first_row"};
  Input<Buffer<void, 5>> parent{"parent"};
  Input<int> parent_sweeps{"parent_sweeps"};
  Output<Buffer<void, 5>> started{"started"};

  void generate() {
    const Board board(parent, (width + 1) / 2, parent_sweeps);
    // At full strength, the messages outweigh the costs of the smaller blocks and blur edges.
    constexpr float kShare = 0.5F;
    // The two pixels at a place in a field are children of the pixel in that column.
    const Pixel above = Pixel::at(x, (y + first_row) / 2);

    std::vector<Expr> fields(kStartingFields, 0.0F);
    for (int colour = 0; colour < 2; ++colour) {
      const Expr column = unsafe_promise_clamped(
          Pixel::of_colour(colour, x, y + first_row).column(), 0, keys.width() - 1);
      const auto candidate = [&](const Expr& slot) {
        const Expr key = keys(column, y, unsafe_promise_clamped(slot, 0, keys.channels() - 1));
        return clamp(key & cast<int>(index_mask), 0, costs.channels() - 1);
      };
      const Expr index = candidate(min(g * kSlotRun + s, slots - 1));
      // Saturation loses nothing: no messages make up for so great a difference.
      fields[kCostField + colour] =
          cast<float>(costs(column, y, index) - costs(column, y, candidate(0))) * cost_scale;

      const Expr slot = index % kSlotRun;
      const Expr run = unsafe_promise_clamped(index / kSlotRun, 0, board.runs() - 1);
      fields[kLabelField + colour] = coarsest ? cast<float>(index) : board.label(above, slot, run);
      for (int direction = 0; !coarsest && colour == 0 && direction < kDirections; ++direction) {
        fields[sent_field(1) + direction] =
            floor(board.heard(above, direction, slot, run) * kShare);
      }
    }
    for (int field = 0; field < kStartingFields; ++field) {
      const bool is_whole = field / 2 != kCostField / 2;
      fields[field] = is_whole || parent.type().is_float()
                          ? cast(parent.type(), fields[field])
                          : cast<int16_t>(round(clamp(fields[field], -32767.0F, 32767.0F)));
    }
    started(s, x, y, g, f) = mux(f, fields);

    are_planes({keys, costs});
    apply_schedule(LevelWriter{.output = started, .fields = kStartingFields, .source = parent});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Inherit, kernel)
