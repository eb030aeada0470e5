// What `haliflow extract` was asked for, and the steps that serve it in one process or on a
// cluster.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/extract/job.h"

namespace haliflow::command {

struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

struct ExtractRequest {
  extract::Job job;
  std::string input;
  bool class_folders = false;
  Shard shard;
  /// Whether clips that are marked done are skipped.
  bool resumes = false;
  bool verbose = false;
  std::string device;
  int threads = 0;
};

/// From the arguments that follow `haliflow extract`. Throws InvalidArgument for misuse. If they
/// ask for help, it prints that and returns nothing.
std::optional<ExtractRequest> parse_extract(const std::string& program,
                                            std::vector<std::string> arguments);

/// Gives `extract_clips` those that need work, and prints what it reports. Throws FileError if any
/// clip failed.
void run_extract(const ExtractRequest& request,
                 const std::function<void(const std::vector<extract::Clip>&, extract::Observer&)>&
                     extract_clips);

/// For a process that does nothing else, and has this many cores.
std::unique_ptr<extract::Runner> make_runner(const ExtractRequest& request, int cores);

}  // namespace haliflow::command
