#include "generators/array/array_kernel.h"
#include "generators/array/formats.h"
#include "generators/array/partial.h"
#include "schedules/array/fold.h"

namespace haliflow::array {

/// Merges the partial results of a fold into the caller's doubles.
class Finish : public ArrayKernel<Finish> {
 public:
  /// Of a single channel: the least value, the greatest, and the x and y of each. Without one they
  /// are 0 and -1. Otherwise, the sum of each channel.
  GeneratorParam<bool> extremes{"extremes", false};

  /// Over values and blocks.
  Input<Buffer<double, 2>> partials{"partials"};
  /// For sums, 1 takes their square roots. For extremes, the first of the six values to write.
  Input<int> flags{"flags"};
  Input<int> width{"width"};
  Output<Buffer<double, 1>> values{"values"};

  void generate() {
    const int fan = tuned("fan");
    const int lanes = fan * fan;
    Finishing stages{.values = values, .fan = fan, .sides = extremes ? 2 : kMostChannels};
    RDom turn(0, (partials.height() + lanes - 1) / lanes, "turn");
    turn.where(turn * lanes + t < partials.height());
    const Expr block = unsafe_promise_clamped(turn * lanes + t, 0, partials.height() - 1);
    merge_into(stages.lanes, {t, c},
               extremes ? Tuple(partials(c * kMostChannels, block),
                                partials((2 + c) * kMostChannels, block))
                        : Tuple(Expr(partials(c, block))));
    const RDom part(0, fan, "part");
    merge_into(stages.groups, {t, c}, elements(stages.lanes(t + fan * part, c)));
    merge_into(stages.totals, {c}, elements(stages.groups(part, c)));

    if (extremes) {
      const Expr which = x + flags;
      const Expr side = clamp(select(which < 2, which, which / 2 - 1), 0, 1);
      const Tuple total = stages.totals(side);
      const Expr is_found = exactly(total[1] < infinity());
      const Expr index = cast<int>(select(is_found, total[1], Expr(0.0)));
      values(x) = select(
          which < 2, select(is_found, exactly(total[0] * cast<double>(1 - 2 * side)), Expr(0.0)),
          cast<double>(select(!is_found, -1, which % 2 == 0, index % width, index / width)));
    } else {
      const Expr total = stages.totals(clamp(x, 0, kMostChannels - 1));
      values(x) = select(flags == 1, exactly(sqrt(total)), total);
    }

    partials.dim(0).set_min(0).dim(1).set_min(0);
    values.dim(0).set_min(0).set_stride(Expr());
    apply_schedule(stages);
  }
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::Finish, kernel)
