#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace haliflow::bench {

inline double milliseconds_of(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// The median wall-clock time of `run`, in milliseconds, after a warm-up. `prepare` comes before
/// each run and `check` after it, off the clock.
inline double median_milliseconds(
    const std::function<void()>& run, const std::function<void()>& prepare = [] {},
    const std::function<void()>& check = [] {}, int budget_milliseconds = 700) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kFewestRuns = 3;
  constexpr std::size_t kMostRuns = 51;
  const auto timed_run = [&] {
    prepare();
    const double time = milliseconds_of(run);
    check();
    return time;
  };
  timed_run();
  const auto deadline = Clock::now() + std::chrono::milliseconds(budget_milliseconds);
  std::vector<double> times;
  while (times.size() < kFewestRuns || (times.size() < kMostRuns && Clock::now() < deadline)) {
    times.push_back(timed_run());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace haliflow::bench
