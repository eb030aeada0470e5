#include "generators/array/array_kernel.h"
#include "generators/array/partial.h"
#include "schedules/array/fold.h"

namespace haliflow::array {

/// Each column's sum, or the least of its values times `sign`.
class FoldColumns : public ArrayKernel<FoldColumns> {
 public:
  Input<double> sign{"sign"};

  void configure() {
    image_ = add_input<Buffer<>>("image", from(), 2);
    line_ = add_output<Buffer<>>("line", Halide::Float(64), 1);
  }

  void generate() {
    const bool sums = static_cast<std::string>(operation) == "column_sums";
    const auto fold = [&](Func& result, const std::vector<Var>& where, const Expr& value) {
      const Type type = value.type();
      result(where) = sums ? cast(type, 0) : type.max();
      result(where) = sums ? exactly(result(where) + value)
                           : select(exactly(value < result(where)), value, result(where));
    };
    ColumnFolding stages{.line = *line_, .rows = fixed("rows")};
    RDom turn(0, (image_->height() + stages.rows - 1) / stages.rows, "turn");
    turn.where(turn * stages.rows + u < image_->height());
    const Expr sample =
        (*image_)(min(likely(x), image_->width() - 1),
                  unsafe_promise_clamped(turn * stages.rows + u, 0, image_->height() - 1));
    // The tallest column of narrow integers fits an int32.
    const Expr value =
        cast(sample.type().bits() <= 16 ? Halide::Int(32) : Halide::Float(64), sample);
    fold(stages.lanes, {x, u}, sums ? value : exactly(value * cast(value.type(), sign)));
    const RDom below(0, stages.rows, "below");
    fold(stages.totals, {x}, stages.lanes(x, below));
    stages.line(x) = cast<double>(stages.totals(x));
    stages.turn = turn.x;

    are_rows({*image_});
    line_->dim(0).set_min(0);
    apply_schedule(stages);
  }

 private:
  Input<Buffer<>>* image_ = nullptr;
  Output<Buffer<>>* line_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::FoldColumns, kernel)
