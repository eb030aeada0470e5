#include "bench/report.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <limits>
#include <sstream>

#include "haliflow/error.h"

namespace haliflow::bench {
namespace {

double speedup(const Row& row) {
  return row.target->opencv_milliseconds / row.measured.milliseconds;
}

double share_of_required(const Row& row) {
  return row.target ? speedup(row) / std::max(row.target->required, 1.0)
                    : std::numeric_limits<double>::infinity();
}

}  // namespace

std::map<std::string, Target> read_baseline(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) {
    throw FileError(path.string() + ": cannot read a header");
  }
  std::map<std::string, Target> targets;
  for (int number = 2; std::getline(file, line); ++number) {
    std::istringstream fields(line);
    std::string name;
    Target target;
    if (!(fields >> name)) {
      continue;
    }
    if (!(fields >> target.opencv_milliseconds >> target.required >> target.goal)) {
      throw FileError(path.string() + ": line " + std::to_string(number) +
                      " is not a case and three numbers");
    }
    targets[name] = target;
  }
  return targets;
}

void print_report(std::vector<Row> rows) {
  std::ranges::stable_sort(rows, {}, share_of_required);
  std::printf("%-34s %10s %8s %8s %10s %9s %9s %5s\n", "case", "ms", "bytes/px", "of copy",
              "OpenCV ms", "speed-up", "required", "goal");
  for (const Row& row : rows) {
    std::printf("%-34s %10.4g", row.name.c_str(), row.measured.milliseconds);
    if (row.measured.share_of_copy > 0) {
      std::printf(" %8s %7.0f%%", "", 100 * row.measured.share_of_copy);
    } else {
      std::printf(" %8.1f %8s", row.measured.workspace_bytes_per_pixel, "");
    }
    if (row.target) {
      std::printf(" %10.4g %8.2fx", row.target->opencv_milliseconds, speedup(row));
    }
    if (row.target && row.target->required > 0) {
      std::printf(" %9g %5g%s", row.target->required, row.target->goal,
                  speedup(row) < row.target->required ? "  too slow" : "");
    }
    std::printf("\n");
  }
}

std::string as_tsv(const std::vector<Row>& rows) {
  std::ostringstream text;
  for (const Row& row : rows) {
    text << row.name << '\t' << row.measured.milliseconds << '\n';
  }
  return text.str();
}

}  // namespace haliflow::bench
