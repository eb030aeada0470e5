#include "bench/report.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <print>
#include <set>
#include <sstream>

namespace haliflow::bench {
namespace {

double share_of_required(const Row& row) {
  return row.target ? row.speedup() / std::max(row.target->required, 1.0)
                    : std::numeric_limits<double>::infinity();
}

void print_times(const std::vector<Row>& rows) {
  std::multimap<double, const Row&> worst_first;
  for (const Row& row : rows) {
    worst_first.emplace(share_of_required(row), row);
  }
  std::println("{:<44} {:>10} {:>8} {:>8} {:>10} {:<9} {:>9} {:>9} {:>5}", "case", "ms", "bytes/px",
               "of copy", "OpenCV ms", "", "speed-up", "required", "goal");
  for (const auto& [share, row] : worst_first) {
    std::print("{:<44} {:10.4g}", row.timed.name(), row.milliseconds());
    if (row.measured.share_of_copy > 0) {
      std::print(" {:>8} {:7.0f}%", "", 100 * row.measured.share_of_copy);
    } else {
      std::print(" {:8.1f} {:>8}", static_cast<double>(row.measured.workspace_bytes) / row.pixels(),
                 "");
    }
    if (row.target) {
      std::print(" {:10.4g} {:<9} {:8.2f}x", row.target->milliseconds,
                 row.is_recorded() ? "recorded" : "this run", row.speedup());
    }
    if (row.target && row.target->required > 0) {
      std::print(" {:9g} {:5g}{}", row.target->required, row.target->goal,
                 row.speedup() < row.target->required ? "  too slow" : "");
    }
    std::println();
  }
}

/// Errors are averaged geometrically, and decibels are logarithms already.
double mean_score(const std::string& metric, const std::vector<double>& scores) {
  const bool is_logarithm = metric == "psnr";
  double sum = 0;
  for (const double score : scores) {
    sum += is_logarithm ? score : std::log(score);
  }
  const double mean = sum / static_cast<double>(scores.size());
  return is_logarithm ? mean : std::exp(mean);
}

/// A line for each of our methods and of OpenCV's, and a column for each sample.
void print_scores(const std::vector<Row>& rows, const std::string& metric) {
  std::set<std::string> samples;
  std::map<std::string, std::map<std::string, double>> lines;
  for (const Row& row : rows) {
    if (row.measured.score && row.timed.scoring->metric == metric) {
      const std::string sample = row.timed.input.substr(row.timed.input.find('/') + 1);
      samples.insert(sample);
      lines[row.timed.method][sample] = *row.measured.score;
      for (const auto& [method, score] : row.timed.scoring->recorded) {
        lines["OpenCV " + method + ", recorded"][sample] = score;
      }
      if (row.measured.peer_score) {
        lines["OpenCV " + row.target->peer + ", this run"][sample] = *row.measured.peer_score;
      }
    }
  }
  if (samples.empty()) {
    return;
  }
  const auto width = [](const std::string& sample) { return std::max<int>(8, sample.size()); };
  std::print("\n{:<34}", metric);
  for (const std::string& sample : samples) {
    std::print(" {:>{}}", sample, width(sample));
  }
  std::println(" {:>8}", "mean");
  for (const auto& [method, by_sample] : lines) {
    std::print("{:<34}", method);
    std::vector<double> scores;
    for (const std::string& sample : samples) {
      if (by_sample.contains(sample)) {
        std::print(" {:{}.3f}", scores.emplace_back(by_sample.at(sample)), width(sample));
      } else {
        std::print(" {:>{}}", "", width(sample));
      }
    }
    if (scores.size() == samples.size()) {
      std::print(" {:8.3f}", mean_score(metric, scores));
    }
    std::println();
  }
}

void print_standing(const Standing& standing, const Baseline& baseline) {
  if (standing.rows > 0) {
    std::println("\n{} of {} rows meet their requirement; the baseline has {}",
                 standing.meet_requirement, standing.rows, baseline.size());
  }
  if (standing.solver_rows > 0) {
    std::println(
        "speed-up over goal: {:.1f}%, the geometric mean of {} rows of flow, stereo and "
        "super-resolution",
        100 * standing.share_of_goal, standing.solver_rows);
  }
}

void print_cliffs(std::vector<Cliff> cliffs) {
  if (cliffs.empty()) {
    return;
  }
  std::ranges::sort(cliffs, std::greater(),
                    [](const Cliff& cliff) { return cliff.ratio / cliff.limit; });
  std::println("\n{:<44} {:<10} {:>9} {:>6}", "time for each pixel of", "over", "ratio", "limit");
  for (const Cliff& cliff : cliffs) {
    std::println("{:<44} {:<10} {:9.3f} {:6g}{}", cliff.method + "/" + cliff.shape.name(),
                 cliff.neighbour.name(), cliff.ratio, cliff.limit,
                 cliff.ratio > cliff.limit ? "  a cliff" : "");
  }
  std::println(
      "{} of {} ratios are within their limits",
      std::ranges::count_if(cliffs, [](const Cliff& cliff) { return cliff.ratio <= cliff.limit; }),
      cliffs.size());
}

}  // namespace

void print_report(const std::vector<Row>& rows, const Baseline& baseline) {
  print_times(rows);
  for (const char* metric : {"endpoint_error", "bad_pixels", "psnr"}) {
    print_scores(rows, metric);
  }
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
