#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace haliflow::bench {

using Clock = std::chrono::steady_clock;

inline double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

inline double milliseconds_of(const std::function<void()>& run) {
  const auto start = Clock::now();
  run();
  return milliseconds_since(start);
}

/// In milliseconds. Half of the runs are from `low` to `high`.
struct Timing {
  double median = 0;
  double low = 0;
  double high = 0;
  std::size_t runs = 0;

  static Timing of(std::vector<double> times) {
    std::ranges::sort(times);
    const std::size_t count = times.size();
    return {times[count / 2], times[count / 4], times[3 * count / 4], count};
  }
};

/// Calls `timed_run`, which returns its milliseconds, for a warm-up and then from 3 to 51 times.
inline Timing repeat_for(int budget_milliseconds, const std::function<double()>& timed_run) {
  constexpr std::size_t kFewestRuns = 3;
  constexpr std::size_t kMostRuns = 51;
  timed_run();
  const auto deadline = Clock::now() + std::chrono::milliseconds(budget_milliseconds);
  std::vector<double> times;
  while (times.size() < kFewestRuns || (times.size() < kMostRuns && Clock::now() < deadline)) {
    times.push_back(timed_run());
  }
  return Timing::of(times);
}

}  // namespace haliflow::bench
