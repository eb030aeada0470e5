#include "generators/extract/statistics.h"
#include "generators/vocabulary.h"
#include "schedules/extract/column_fold.h"
#include "schedules/kernel.h"

namespace haliflow {

/// The statistics of each column of a flow, or of a column of such statistics. Two launches reduce
/// a field in a fixed order, which atomics would not.
class FoldStatistics : public Kernel<FoldStatistics> {
 public:
  /// Flow as floats, or statistics as doubles.
  Input<Buffer<void, 3>> values{"values"};
  /// Over (column, statistic).
  Output<Buffer<double, 2>> folded{"folded"};

  void generate() {
    const RDom row(0, values.height(), "row");
    const Expr term = values.type().bits() == 64 ? values(x, row, c) : term_of_vector(row);
    Func running("running");
    running(x, c) = cast<double>(0);
    running(x, c) = select(c < int{kLongest}, running(x, c) + term, max(running(x, c), term));
    folded(x, c) = running(x, c);

    is_strided(values);
    folded.dim(0).set_min(0).dim(1).set_bounds(0, int{kStatistics});
    apply_schedule(ColumnFold{running, folded, row, kStatistics});
  }

 private:
  Expr term_of_vector(const Expr& row) {
    const Expr u = cast<double>(values(x, row, 0));
    const Expr v = cast<double>(values(x, row, 1));
    const Expr squared = u * u + v * v;
    const Expr length = cast<double>(sqrt(cast<float>(squared)));
    return mux(c, {u, v, length, squared, cast<double>(squared > 1), length, abs(u), abs(v)});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::FoldStatistics, kernel)
