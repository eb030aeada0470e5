#include "tools/command/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <utility>

namespace haliflow::command {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kRedrawInterval(200);

void write_duration(std::ostream& out, std::int64_t seconds) {
  if (seconds >= 3600) {
    out << seconds / 3600 << ':' << std::setw(2);
  }
  out << std::setfill('0') << seconds / 60 % 60 << ':' << std::setw(2) << seconds % 60;
}

}  // namespace

std::string progress_line(const std::string& units, std::int64_t done, std::optional<double> share,
                          double seconds) {
  const double rate = static_cast<double>(done) / seconds;
  std::ostringstream line;
  line << done << ' ' << units << ", " << std::fixed << std::setprecision(rate < 10 ? 2 : 0) << rate
       << "/s";
  if (share > 0) {
    // A video may hold more frames than its header claims.
    const double finished = std::min(*share, 1.0);
    line << ", " << static_cast<int>(100 * finished) << "%, ";
    write_duration(line, std::llround(seconds * (1 - finished) / finished));
    line << " left";
  }
  return line.str();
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
