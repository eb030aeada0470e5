// The files that `haliflow superres` writes.
#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <string>

#include "haliflow/frames.h"

namespace haliflow::command {

/// Throws CLI::ValidationError if a result could replace an input, by any link.
void spare_inputs(const std::filesystem::path& input, const std::filesystem::path& output);

/// Writes results in the order of their frames. Encoding takes much longer than a GPU takes to
/// compute, so it runs on a few threads.
class ResultFiles {
 public:
  ResultFiles(std::filesystem::path folder, int threads);

  void expect(const Frame& frame);
  void write(const Image& result);
  /// Waits until at most `unfinished` files are being written.
  void finish(int unfinished = 0);

 private:
  std::filesystem::path folder_;
  int threads_;
  std::deque<std::string> waiting_;
  std::deque<std::future<void>> writing_;
};

}  // namespace haliflow::command
