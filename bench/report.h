#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/measure.h"

namespace haliflow::bench {

/// OpenCV's time for a case, and the speed-ups to reach (0: none is set).
struct Target {
  double opencv_milliseconds = 0;
  double required = 0;
  double goal = 0;
};

/// From rows of case, opencv_ms, required_speedup and goal_speedup, under a header.
std::map<std::string, Target> read_baseline(const std::filesystem::path& path);

struct Row {
  std::string name;
  Measurement measured;
  std::optional<Target> target;
};

/// A table, with the rows that fall furthest short of their target first.
void print_report(std::vector<Row> rows);
/// Lines of case<TAB>ms.
std::string as_tsv(const std::vector<Row>& rows);

}  // namespace haliflow::bench
