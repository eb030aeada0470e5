#include "bench/report.h"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <sstream>

namespace haliflow::bench {
namespace {

double share_of_required(const Row& row) {
  return row.target ? row.speedup() / std::max(row.target->required, 1.0)
                    : std::numeric_limits<double>::infinity();
}

void print_times(std::vector<Row> rows) {
  std::ranges::stable_sort(rows, {}, share_of_required);
  std::printf("%-44s %10s %8s %8s %10s %-9s %9s %9s %5s\n", "case", "ms", "bytes/px", "of copy",
              "OpenCV ms", "", "speed-up", "required", "goal");
  for (const Row& row : rows) {
    std::printf("%-44s %10.4g", row.timed.name().c_str(), row.milliseconds());
    if (row.measured.share_of_copy > 0) {
      std::printf(" %8s %7.0f%%", "", 100 * row.measured.share_of_copy);
    } else {
      std::printf(" %8.1f %8s", static_cast<double>(row.measured.workspace_bytes) / row.pixels(),
                  "");
    }
    if (row.target) {
      std::printf(" %10.4g %-9s %8.2fx", row.target->milliseconds,
                  row.is_recorded() ? "recorded" : "this run", row.speedup());
    }
    if (row.target && row.target->required > 0) {
      std::printf(" %9g %5g%s", row.target->required, row.target->goal,
                  row.speedup() < row.target->required ? "  too slow" : "");
    }
    std::printf("\n");
  }
}

void print_standing(const Standing& standing, const Baseline& baseline) {
  if (standing.rows > 0) {
    std::printf("\n%d of %d rows meet their requirement; the baseline has %zu\n",
                standing.meet_requirement, standing.rows, baseline.size());
  }
  if (standing.solver_rows > 0) {
    std::printf(
        "speed-up over goal: %.1f%%, the geometric mean of %d rows of flow, stereo and "
        "super-resolution\n",
        100 * standing.share_of_goal, standing.solver_rows);
  }
}

void print_cliffs(std::vector<Cliff> cliffs) {
  if (cliffs.empty()) {
    return;
  }
  std::ranges::stable_sort(cliffs, std::greater(),
                           [](const Cliff& cliff) { return cliff.ratio / cliff.limit; });
  std::printf("\n%-44s %-10s %9s %6s\n", "time for each pixel of", "over", "ratio", "limit");
  for (const Cliff& cliff : cliffs) {
    std::printf("%-44s %-10s %9.3f %6g%s\n", (cliff.method + "/" + cliff.shape.name()).c_str(),
                cliff.neighbour.name().c_str(), cliff.ratio, cliff.limit,
                cliff.ratio > cliff.limit ? "  a cliff" : "");
  }
  std::printf(
      "%td of %zu ratios are within their limits\n",
      std::ranges::count_if(cliffs, [](const Cliff& cliff) { return cliff.ratio <= cliff.limit; }),
      cliffs.size());
}

}  // namespace

void print_report(const std::vector<Row>& rows, const Baseline& baseline) {
  print_times(rows);
  print_standing(standing_of(rows), baseline);
  print_cliffs(cliffs_of(rows));
}

std::string as_tsv(const std::vector<Row>& rows) {
  std::ostringstream text;
  for (const Row& row : rows) {
    text << row.timed.name() << '\t' << row.milliseconds() << '\n';
  }
  return text.str();
}

}  // namespace haliflow::bench
