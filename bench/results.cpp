#include "bench/results.h"

#include <cmath>
#include <utility>

#include "bench/table.h"
#include "src/io/fault.h"

namespace haliflow::bench {
namespace {

std::optional<Target> recorded_target(const Case& timed, const Baseline& baseline) {
  if (baseline.contains(timed.name())) {
    return baseline.at(timed.name());
  }
  if (timed.recorded && !baseline.empty()) {
    return timed.recorded;
  }
  const auto row = baseline.find(timed.stand_in);
  if (row == baseline.end()) {
    return std::nullopt;
  }
  return Target{row->second.peer, row->second.milliseconds};
}

/// The most that `shape` may cost for each pixel, over what `other` does; 0 if nothing is set.
double limit_between(const Shape& shape, const Shape& other) {
  if (shape == Shape{7680, 4320} && other == Shape{3840, 2160}) {
    return 1.15;
  }
  const bool is_round = !other.is_unaligned && other.width % 2 == 0 && other.height % 2 == 0;
  const bool is_near =
      std::abs(shape.width - other.width) <= 1 && std::abs(shape.height - other.height) <= 1;
  return is_round && is_near && shape != other && other.pixels() >= 1'000'000 ? 1.25 : 0;
}

}  // namespace

Baseline read_baseline(const std::filesystem::path& path) {
  Baseline baseline;
  for (const TableRow& row : read_table(path)) {
    const auto cell = [&](const std::string& column) {
      if (!row.numbers.contains(column)) {
        throw io::file_error("read", path, "it has no column " + column);
      }
      return row.numbers.at(column);
    };
    baseline[row.name] = {row.name.substr(0, row.name.find('/')), cell("opencv_ms"),
                          cell("required_speedup"), cell("goal_speedup")};
  }
  return baseline;
}

Row::Row(Case measured_case, Measurement measurement, const Baseline& baseline, bool has_data)
    : timed(std::move(measured_case)),
      measured(std::move(measurement)),
      target(recorded_target(timed, baseline)),
      is_in_baseline(baseline.contains(timed.name())),
      is_generated(!has_data || timed.is_swept || timed.is_array()) {
  if (measured.peer) {
    const Target aims = target.value_or(Target{});
    target = {measured.peer->peer, measured.peer->milliseconds, aims.required, aims.goal};
  }
}

double Row::pixels() const {
  const auto* superres = std::get_if<BtvL1Options>(&timed.work);
  const double scale = superres != nullptr ? superres->scale : 1;
  return std::ceil(timed.shape.width / scale) * std::ceil(timed.shape.height / scale) * scale *
         scale;
}

Standing standing_of(const std::vector<Row>& rows) {
  Standing standing;
  double log_sum = 0;
  for (const Row& row : rows) {
    if (!row.is_in_baseline || row.target->required == 0) {
      continue;
    }
    ++standing.rows;
    standing.meet_requirement += row.speedup() >= row.target->required ? 1 : 0;
    if (!row.timed.is_array() && row.target->goal > 0) {
      ++standing.solver_rows;
      log_sum += std::log(row.speedup() / row.target->goal);
    }
  }
  standing.share_of_goal = standing.solver_rows > 0 ? std::exp(log_sum / standing.solver_rows) : 0;
  return standing;
}

std::vector<Cliff> cliffs_of(const std::vector<Row>& rows) {
  std::vector<Cliff> cliffs;
  for (const Row& row : rows) {
    for (const Row& other : rows) {
      const double limit =
          row.timed.is_fixed_work && row.measured.latency && row.timed.method == other.timed.method
              ? limit_between(row.timed.shape, other.timed.shape)
              : 0;
      if (limit > 0) {
        cliffs.push_back(
            {row.timed.method, row.timed.shape, other.timed.shape,
             row.milliseconds() / row.pixels() / (other.milliseconds() / other.pixels()), limit});
      }
    }
  }
  return cliffs;
}

}  // namespace haliflow::bench
