#include "schedules/array/fold.h"
#include "generators/array/array_kernel.h"
#include "generators/array/formats.h"
#include "generators/array/partial.h"

namespace haliflow::array {

/// The partial results of the blocks of an image, in an order that its shape and the device fix.
/// Lane (t, u) of block (x, y) takes `turns` stretches of `steps` elements.
class FoldKernel : public ArrayKernel<FoldKernel> {
 public:
  Input<double[kParameters]> parameters{
      "parameters"};  // NOLINT(modernize-avoid-c-arrays): Halide's syntax
  Input<int> folded_channels{"folded_channels"};
  /// As for a map. Each lane of a GPU then takes adjacent elements.
  Input<bool> is_plain{"is_plain"};
  Input<int> block_width{"block_width"};
  Input<int> block_height{"block_height"};
  /// 1 if stretches lie beside each other, 0 if below.
  Input<int> goes_along{"goes_along"};
  Input<int> turns{"turns"};

  void configure() {
    fold_ = fold_named(operation);
    first_ = add_input<Buffer<>>("first", from(), 2);
    second_ = add_input<Buffer<>>("second", fold_.is_masked ? Halide::UInt(8) : from(), 2);
    partials_ = add_output<Buffer<>>("partials", Halide::Float(64), 3);
  }

  void generate() {
    const Expr width = first_->width();
    const Expr height = first_->height();
    // A tuning of 0 leaves the steps to the block's width.
    const int fixed_steps = tuned("steps");
    const int rows = tuned("rows");
    const Type type = from();
    const int turn_run = fixed_steps > 0 ? std::max(1, 4 / type.bytes()) : 1;
    const Expr steps = fixed_steps > 0 ? Expr(fixed_steps)
                                       : (min(block_width, width) + kFoldLanes - 1) / kFoldLanes;
    const RDom r(0, steps, 0, turn_run, 0, (turns + turn_run - 1) / turn_run, "r");

    // Backwards, so that of equal extremes the first is the last to be taken.
    const bool finds_extremes = fold_.kind == Fold::Kind::extremes;
    const Expr step = finds_extremes ? steps - 1 - r.x : r.x;
    const Expr forwards = r.z * turn_run + r.y;
    const Expr turn = finds_extremes ? r.z.extent() * turn_run - 1 - forwards : forwards;
    const Expr stretch = turn * rows + u;
    const Expr left = x * block_width + stretch * goes_along * steps * kFoldLanes;
    const Expr row = y * block_height + stretch * (1 - goes_along);
    const Expr has_runs =
        fixed_steps > 0 && type.bytes() <= 2 ? Expr(is_plain) : Halide::Internal::const_false();
    const Expr run_start = left + t * fixed_steps;
    const Expr spread = left + step * kFoldLanes + t;
    const Expr column = select(has_runs, run_start + step, spread);
    const Expr is_within =
        turn < turns && row < height && select(has_runs, run_start < width, likely(spread < width));
    const auto read = [&](const Halide::ImageParam& image) {
      const Expr near = select(has_runs, min(run_start, width - fixed_steps) + step,
                               min(likely(spread), width - 1));
      return image(unsafe_promise_clamped(near, 0, width - 1), clamp(row, 0, height - 1));
    };
    const Expr term =
        fold_.term(read(*first_), read(*second_), {parameters.begin(), parameters.end()});
    const Expr counts = fold_.is_masked ? is_within && read(*second_) != 0 : is_within;

    Folding stages{.lane = Func("lane"), .element = r, .has_runs = has_runs};
    stages.lanes(t, u, c, x, y) = finds_extremes
                                      ? extremes(stages.lane, term, counts, row * width + column)
                                      : sum(stages.lane, term, counts);

    // Lanes 12 apart have the same channel.
    const RDom below(0, rows, "below");
    merge_into(stages.columns, {t, c, x, y}, elements(stages.lanes(t, below, c, x, y)));
    const RDom apart(0, kFoldLanes / 12, "apart");
    merge_into(stages.classes, {t, c, x, y}, elements(stages.columns(t + 12 * apart, c, x, y)));
    RDom member(0, 12, "member");
    member.where(member * folded_channels + t < 12);
    merge_into(stages.totals, {t, c, x, y},
               elements(stages.classes(unsafe_promise_clamped(member * folded_channels + t, 0, 11),
                                       c, x, y)));

    stages.sides = finds_extremes ? 2 : 1;
    stages.partials = *partials_;
    const Tuple total = elements(
        stages.totals(c % kMostChannels, finds_extremes ? c / kMostChannels % 2 : 0, x, y));
    stages.partials(c, x, y) =
        finds_extremes ? select(c < 2 * kMostChannels, total[0], total[1]) : total[0];

    are_rows({*first_, *second_});
    partials_->dim(0)
        .set_bounds(0, finds_extremes ? kPartialValues : kMostChannels)
        .dim(1)
        .set_min(0)
        .dim(2)
        .set_min(0);
    stages.rows = rows;
    apply_schedule(stages);
  }

 private:
  static Tuple sum(Func& lane, const Expr& term, const Expr& counts) {
    const Type type = term.type().bits() <= 16 ? Halide::Int(32) : Halide::Float(64);
    lane(t, u, x, y) = cast(type, 0);
    lane(t, u, x, y) = exactly(lane(t, u, x, y) + select(counts, cast(type, term), cast(type, 0)));
    return Tuple(cast<double>(lane(t, u, x, y)));
  }

  /// The least for c = 0, and the negated greatest for c = 1.
  static Tuple extremes(Func& lane, const Expr& term, const Expr& counts, const Expr& index) {
    const Expr value = term.type().bits() < 32 ? cast<int>(term) : term;
    const Type type = value.type();
    lane(t, u, x, y) = {type.max(), -1, type.min(), -1};
    const Tuple so_far = lane(t, u, x, y);
    const Expr lowers = counts && at_most(value, so_far[0]);
    const Expr raises = counts && at_most(so_far[2], value);
    lane(t, u, x, y) = {select(lowers, value, so_far[0]), select(lowers, index, so_far[1]),
                        select(raises, value, so_far[2]), select(raises, index, so_far[3])};
    const Tuple found = lane(t, u, x, y);
    const Expr place = select(c == 0, found[1], found[3]);
    return select(
        place < 0, neutral(2),
        Tuple(select(c == 0, cast<double>(found[0]), exactly(cast<double>(found[2]) * -1)),
              cast<double>(place)));
  }

  Fold fold_;
  Input<Buffer<>>* first_ = nullptr;
  Input<Buffer<>>* second_ = nullptr;
  Output<Buffer<>>* partials_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::FoldKernel, kernel)
