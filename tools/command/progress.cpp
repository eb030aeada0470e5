#include "tools/command/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>
#include <utility>

namespace haliflow::command {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kRedrawInterval(200);

std::string clock_time(std::int64_t seconds) {
  return seconds >= 3600
             ? std::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
             : std::format("{}:{:02}", seconds / 60, seconds % 60);
}

}  // namespace

std::string progress_line(const std::string& units, std::int64_t done, std::optional<double> share,
                          double seconds) {
  const double rate = static_cast<double>(done) / seconds;
  std::string line = std::format("{} {}, {:.{}f}/s", done, units, rate, rate < 10 ? 2 : 0);
  if (share > 0) {
    // A video may hold more frames than its header claims.
    const double finished = std::min(*share, 1.0);
    line += std::format(", {}%, {} left", static_cast<int>(100 * finished),
                        clock_time(std::llround(seconds * (1 - finished) / finished)));
  }
  return line;
}

Progress::Progress(std::string units)
    : units_(std::move(units)), is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(std::int64_t done, std::optional<double> share) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (is_terminal_ && now - drawn_at_ >= kRedrawInterval) {
    const std::chrono::duration<double> elapsed = now - start_;
    std::cerr << kEraseLine + progress_line(units_, done, share, elapsed.count());
    drawn_at_ = now;
    is_drawn_ = true;
  }
}

void Progress::clear() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_drawn_, false)) {
    std::cerr << kEraseLine;
  }
}

}  // namespace haliflow::command
