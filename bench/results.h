// The rows of a run, and what follows from them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/cases.h"
#include "bench/measure.h"

namespace haliflow::bench {

/// By case, from rows of case, opencv_ms, required_speedup and goal_speedup.
using Baseline = std::map<std::string, Target>;
Baseline read_baseline(const std::filesystem::path& path);

struct Row {
  /// The peer's time from this run comes before a recorded one.
  Row(Case measured_case, Measurement measurement, const Baseline& baseline, bool has_data);

  Case timed;
  Measurement measured;
  std::optional<Target> target;
  /// Whether the baseline has a row of this name.
  bool is_in_baseline;
  bool is_generated;

  double milliseconds() const { return measured.milliseconds(timed); }
  double speedup() const { return target->milliseconds / milliseconds(); }
  bool is_recorded() const { return target && !measured.peer; }
  /// Of the result.
  double pixels() const;
};

/// Of the rows that the baseline has.
struct Standing {
  int rows = 0;
  int meet_requirement = 0;
  int solver_rows = 0;
  /// The geometric mean of the solvers' speed-ups over their goals.
  double share_of_goal = 0;
};
Standing standing_of(const std::vector<Row>& rows);

/// For fixed work, a size's time for each pixel over that of its neighbour.
struct Cliff {
  std::string method;
  Shape shape;
  Shape neighbour;
  double ratio = 0;
  double limit = 0;
};
/// From a megapixel up: odd sizes and unaligned views against round ones, and 8K against 4K.
std::vector<Cliff> cliffs_of(const std::vector<Row>& rows);

}  // namespace haliflow::bench
