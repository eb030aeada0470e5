#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

namespace haliflow::command {

/// Such as "1200 pairs, 400/s, 25%, 0:09 left". `share` is the finished part of the work.
std::string progress_line(const std::string& units, std::int64_t done, std::optional<double> share,
                          double seconds);

/// One line on standard error that follows long work, if that is a terminal. Any thread may call
/// it.
class Progress {
 public:
  /// `units` is a plural, such as "frames".
  explicit Progress(std::string units);
  ~Progress() { clear(); }

  /// `share` is the finished part of the work, from 0 to 1, if that is known.
  void show(std::int64_t done, std::optional<double> share);
  /// Erases the line until the next `show`, to make way for other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::string units_;
  bool is_terminal_;
  Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Clock::time_point drawn_at_ = start_;
  bool is_drawn_ = false;
};

}  // namespace haliflow::command
