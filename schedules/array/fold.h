// Schedules for reductions. See generators/array/fold.cpp and fold_columns.cpp.
#pragma once

#include <string>

#include "generators/vocabulary.h"
#include "schedules/schedule.h"

namespace haliflow::array {

/// A lane's column and row, and its block.
inline const Var t("t");
inline const Var u("u");
inline const Var block("block");

struct LaneWork {
  /// The result of one stretch, over `step`.
  Func part{"part"};
  RDom step = {};
  /// The merger of those, over the turns that are taken at once, their groups, and the lines.
  Func lane{"lane"};
  RDom stretch = {};
  /// Whether a lane's steps are adjacent.
  Expr has_runs = {};
  /// Whether a row holds a stretch.
  Expr is_wide = {};
  bool reads_byte_pairs = false;
};

/// Each Func merges the one before.
struct LaneMerger {
  explicit LaneMerger(const std::string& name)
      : lanes(name + "_lanes"),
        columns(name + "_columns"),
        classes(name + "_classes"),
        totals(name + "_totals") {}

  Func lanes;
  Func columns;
  Func classes;
  Func totals;
};

struct Folding {
  LaneWork work = {};
  LaneMerger of_block{"block"};
  Func partials;
  LaneMerger of_image{"image"};
  Func values;
  int values_per_channel = 1;
  int rows = 1;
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
void schedule_gpu(ColumnFolding& stages, Schedule& schedule);
void schedule_cpu(ColumnFolding& stages, Schedule& schedule);

}  // namespace haliflow::array
