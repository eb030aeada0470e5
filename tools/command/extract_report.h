#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "src/extract/job.h"
#include "tools/command/progress.h"

namespace haliflow::command {

/// All that `haliflow extract` prints.
class ExtractReport final : public extract::Observer {
 public:
  ExtractReport(const extract::Settings& settings, bool verbose);

  /// Removes the clips that need no work from the list, and says which those are.
  void skip_finished(const extract::Job& job, std::vector<extract::Clip>& clips);

  void progressed(std::int64_t written, double share) override;
  void finished(const extract::Clip& clip, std::int64_t written) override;
  void left_out(const extract::Clip& clip, const std::filesystem::path& stray) override;
  void failed(const extract::Clip& clip, const std::string& cause) override;

  /// Prints the totals, and throws FileError if any clip failed.
  void conclude();

 private:
  void note(const std::string& verb, const extract::Clip& clip, const std::string& detail);

  std::string units_;
  bool verbose_;
  Progress progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::int64_t written_ = 0;
  std::size_t finished_ = 0;
  std::size_t skipped_ = 0;
  std::vector<std::string> strays_;
  std::vector<std::string> failures_;
};

}  // namespace haliflow::command
