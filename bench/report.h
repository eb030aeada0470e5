#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/cases.h"

namespace haliflow::bench {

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
