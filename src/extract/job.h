// Extraction of many clips, on several threads and devices.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "haliflow/device.h"
#include "src/extract/clips.h"
#include "src/extract/settings.h"

namespace haliflow::extract {

/// What is done with each clip.
struct Job {
  std::filesystem::path root;
  Settings settings;
  /// Whether a finished clip is marked done in the root's Ledger.
  bool marks_clips = false;
  /// Whether a clip that is not a folder fails.
  bool needs_folders = false;
};

/// Hears from the job's threads, one at a time.
class Observer {
 public:
  virtual ~Observer() = default;

  /// `written` counts flows, or frames if the step is 0. `share` is the finished part of the job.
  virtual void progressed(std::int64_t written, double share) = 0;
  virtual void finished(const Clip& clip, std::int64_t written) = 0;
  /// An image in the folder of a finished clip that was not taken for a frame.
  virtual void left_out(const Clip& clip, const std::filesystem::path& stray) = 0;
  /// `cause` is one line that names a file.
  virtual void failed(const Clip& clip, const std::string& cause) = 0;
};

class Station;

/// Keeps a job's solvers and memory from one list of its clips to the next.
class Runner {
 public:
  Runner(Job job, const std::vector<Device>& devices, int workers_per_device);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// A clip that fails does not stop the others. A device that fails does, with a DeviceError.
  void run(const std::vector<Clip>& clips, Observer& observer);

 private:
  Job job_;
  std::vector<std::unique_ptr<Station>> stations_;
  int workers_per_device_;
};

}  // namespace haliflow::extract
