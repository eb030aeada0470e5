#include "schedules/array/fold.h"
#include "generators/array/array_kernel.h"
#include "generators/array/formats.h"
#include "generators/array/lanes.h"

namespace haliflow::array {

/// The partial results of the blocks of an image, and their merger, in an order that the image's
/// shape and the device fix. Lane (t, u) of a block takes `turns` stretches of `steps` elements. A
/// single row of lanes does so in each line of its block.
class FoldKernel : public ArrayKernel<FoldKernel> {
 public:
  Input<double[kParameters]> parameters{
      "parameters"};  // NOLINT(modernize-avoid-c-arrays): Halide's syntax
  Input<int> folded_channels{"folded_channels"};
  /// As for a map. Each lane of a GPU then takes adjacent elements.
  Input<bool> is_plain{"is_plain"};
  Input<int> blocks_across{"blocks_across"};
  Input<int> block_width{"block_width"};
  Input<int> block_height{"block_height"};
  /// Whether stretches lie beside each other, or below. A single row of lanes always goes along.
  Input<bool> goes_along{"goes_along"};
  /// A multiple of `turns_at_once`, unless the stretches after the last are outside the image.
  Input<int> turns{"turns"};
  /// In pixels, which differs from the buffers' if their rows are joined.
  Input<int> image_width{"image_width"};
  Input<bool> takes_root{"takes_root"};

  void configure() {
    fold_ = fold_named(operation);
    first_ = add_input<Buffer<>>("first", from(), 2);
    second_ = add_input<Buffer<>>("second", is_masked() ? Halide::UInt(8) : from(), 2);
    partials_ = add_output<Buffer<>>("partials", Halide::Float(64), 3);
    values_ = add_output<Buffer<>>("values", Halide::Float(64), 1);
  }

  void generate() {
    Folding stages{.partials = *partials_, .values = *values_, .rows = fixed("rows")};
    const Elements in = deal_out(stages);
    stages.of_block.lanes(t, u, block) =
        finds_extremes() ? lane_extremes(in, stages.work) : lane_total(fold_.kind, in, stages.work);
    merge_lanes(stages.of_block, kFoldLanes, stages.rows, channel_count());
    const Tuple total = elements(stages.of_block.totals(t, block));
    stages.partials(c, t, block) = mux(c, total);
    finish(stages);

    are_rows({*first_, *second_});
    const int fields = static_cast<int>(total.size());
    partials_->dim(0).set_bounds(0, fields);
    partials_->dim(1).set_bounds(0, channel_count()).set_stride(fields).dim(2).set_min(0);
    values_->dim(0).set_min(0).set_stride(Expr());
    apply_schedule(stages);
  }

 private:
  bool finds_extremes() const { return fold_.kind == Fold::Kind::extremes; }
  bool is_masked() const { return fold_.second == Fold::Second::mask; }
  Expr channel_count() const { return clamp(folded_channels, 1, kMostChannels); }

  Elements deal_out(Folding& stages) const {
    const Expr width = first_->width();
    const Expr height = first_->height();
    const int steps = fixed("steps");
    // Extremes need as many registers for a turn as a second image does.
    const int images = finds_extremes() || fold_.second != Fold::Second::unused ? 2 : 1;
    const int at_once = turns_at_once(stages.rows, images * from().bytes());
    const int stretch_width = steps * kFoldLanes;
    const auto ordered = [&](const Expr& index, const Expr& count) {
      return finds_extremes() ? count - 1 - index : index;
    };
    const Expr lines = stages.rows == 1 ? Expr(block_height) : 1;
    LaneWork& work = stages.work;
    work.step = RDom(0, steps, "step");
    work.stretch = RDom(0, at_once, 0, (turns + at_once - 1) / at_once, 0, lines, "stretch");
    work.has_runs = is_plain && Expr(steps > 1 && from().bytes() <= 2 ? 1 : 0) == 1;
    work.is_wide = width >= stretch_width;

    const Expr step = ordered(work.step, steps);
    const Expr turn =
        ordered(work.stretch.y * at_once + work.stretch.x, work.stretch.y.extent() * at_once);
    const Expr line = ordered(work.stretch.z, lines);
    const Expr block_y = quotient(block, blocks_across);
    if (stages.rows == 1) {
      work.stretch.where(block_y * block_height + line < height);
    }

    // From here x is the turn and y the line.
    const Expr along = stages.rows == 1 ? 1 : cast<int>(goes_along);
    const Expr stretch = x * stages.rows + u;
    const Expr left =
        (block - block_y * blocks_across) * block_width + stretch * along * stretch_width;
    const Expr row = block_y * block_height + y + stretch * (1 - along);
    // A stretch or a run that would end outside is moved in, so that its loads need no clamps.
    const Expr run = left + t * steps;
    const auto column = [=, has_runs = work.has_runs](const Expr& at) {
      return select(has_runs, min(run, width - steps) + at,
                    min(likely(left), width - stretch_width) + at * kFoldLanes + t);
    };
    work.reads_byte_pairs = fold_.second == Fold::Second::operand && from().bytes() == 1;
    if (steps > 1 && work.reads_byte_pairs) {
      // A narrow row fills only the last steps.
      work.step.where(work.has_runs || work.is_wide || (steps - 1 - step) * kFoldLanes < width);
    }
    const auto read = [&](const Halide::ImageParam& image) {
      const Expr at = select(work.has_runs || work.is_wide, column(step), max(column(step), 0));
      return image(unsafe_promise_clamped(at, 0, width - 1),
                   unsafe_promise_clamped(min(row, height - 1), 0, height - 1));
    };
    const auto in_this_stretch = [=](const Expr& value) {
      return Halide::Internal::substitute({{x.name(), turn}, {y.name(), line}}, value);
    };
    const Expr is_new =
        work.has_runs || likely(left <= width - stretch_width) || column(step) >= left;
    return {
        .term = fold_.term(read(*first_), read(*second_), {parameters.begin(), parameters.end()}),
        .counts = is_masked() ? is_new && read(*second_) != 0 : is_new,
        .step = step,
        .steps = steps,
        .turn = turn,
        .line = line,
        .stretch_counts = in_this_stretch((row < height || Expr(stages.rows) == 1) &&
                                          (!work.has_runs || run < width)),
        .index = [=](const Expr& at) { return in_this_stretch(row * width + column(at)); }};
  }

  /// From `count` by `rows` lanes to a total for each channel.
  void merge_lanes(LaneMerger& tree, int count, int rows, const Expr& period) const {
    const Fold::Kind kind = fold_.kind;
    tree.columns(t, block) =
        merged(kind, [&](int row) { return elements(tree.lanes(t, row, block)); }, rows);
    // Lanes 12 apart have the same channel.
    const int classes = std::min(count, 12);
    tree.classes(t, block) = merged(
        kind, [&](int i) { return elements(tree.columns(t + classes * i, block)); },
        count / classes);
    const auto member = [&](int i) {
      const Expr place = i * period + t;
      return select(place < classes, elements(tree.classes(clamp(place, 0, classes - 1), block)),
                    neutral(kind));
    };
    tree.totals(t, block) = merged(kind, member, classes);
  }

  /// The values are the total of each channel, or else the least and the greatest of a single one,
  /// and the x and y of each. Without any, those are 0 and -1. Here `block` is the channel.
  void finish(Folding& stages) const {
    const int count = fixed("finishing_lanes");
    const Expr blocks = partials_->dim(2).extent();
    RDom turn(0, (blocks - 1) / (count * stages.rows) + 1, "turn");
    const Expr source = (turn * stages.rows + u) * count + t;
    turn.where(source < blocks);
    std::vector<Expr> fields(neutral(fold_.kind).size());
    for (int field = 0; field < std::ssize(fields); ++field) {
      fields[field] = stages.partials(field, clamp(block, 0, channel_count() - 1),
                                      unsafe_promise_clamped(source, 0, blocks - 1));
    }
    Halide::FuncRef lane = stages.of_image.lanes(t, u, block);
    lane = neutral(fold_.kind);
    lane = merged(fold_.kind, elements(lane), Tuple(fields));
    merge_lanes(stages.of_image, count, stages.rows, 1);

    stages.values_per_channel = finds_extremes() ? kExtremeValues : 1;
    const Tuple total = elements(stages.of_image.totals(0, x / stages.values_per_channel));
    if (!finds_extremes()) {
      stages.values(x) = select(takes_root, exactly(sqrt(total[0])), total[0]);
      return;
    }
    const Expr is_found = exactly(total[1] < infinity());
    const Expr index = cast<int>(select(!is_found, Expr(0.0), x < 4, total[1], total[3]));
    const Expr place = select(x % 2 == 0, index % image_width, index / image_width);
    // Adding 0 undoes the sign that a zero may have gained on its way: see last_block.h.
    const Expr value = exactly(select(x == 0, total[0], total[2]) + Expr(0.0));
    stages.values(x) = select(x < 2, select(is_found, value, Expr(0.0)),
                              cast<double>(select(is_found, place, -1)));
  }

  Fold fold_;
  Input<Buffer<>>* first_ = nullptr;
  Input<Buffer<>>* second_ = nullptr;
  Output<Buffer<>>* partials_ = nullptr;
  Output<Buffer<>>* values_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::FoldKernel, kernel)
