// Schedules for reductions. See generators/array/fold.cpp, finish.cpp and fold_columns.cpp.
#pragma once

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow::array {

/// A lane's column and row.
inline const Var t("t");
inline const Var u("u");

/// Each Func merges the one before. `c` is over `sides`, and x and y are the block.
struct Folding {
  Func lane;
  /// Over the steps, the turns of a run, and those runs.
  RDom element;
  Expr has_runs;
  Func lanes{"lanes"};
  Func columns{"columns"};
  Func classes{"classes"};
  Func totals{"totals"};
  Func partials = {};
  int sides = 1;
  int rows = 1;
};

struct Finishing {
  Func lanes{"lanes"};
  Func groups{"groups"};
  Func totals{"totals"};
  Func values;
  int fan = 1;
  int sides = 1;
};

struct ColumnFolding {
  Func lanes{"lanes"};
  Halide::RVar turn = {};
  Func totals{"totals"};
  Func line;
  int rows = 1;
};

void schedule_gpu(Folding& stages, Schedule& schedule);
void schedule_cpu(Folding& stages, Schedule& schedule);
void schedule_gpu(Finishing& stages, Schedule& schedule);
void schedule_cpu(Finishing& stages, Schedule& schedule);
void schedule_gpu(ColumnFolding& stages, Schedule& schedule);
void schedule_cpu(ColumnFolding& stages, Schedule& schedule);

}  // namespace haliflow::array
