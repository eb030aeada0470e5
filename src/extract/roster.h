#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "src/extract/clip_run.h"

namespace haliflow::extract {

/// Decides which clip each worker is on. A worker takes a clip of its own while there are any, and
/// then helps with those on its device. Large frames leave workers idle, which bounds the memory.
class Roster {
 public:
  struct Entry {
    std::shared_ptr<ClipRun> run;
    int device = 0;
    /// Of a frame. Until the clip is open, those of the last clip that was.
    std::int64_t pixels = 0;
    int workers = 0;
    bool is_opening = true;
    bool has_frames = true;
  };

  Roster(const std::vector<Clip>& clips, const Job& job, const Ledger& ledger)
      : clips_(clips), job_(job), ledger_(ledger) {}

  /// Waits until there is room, and opens the clip. Null when nothing is left for this device.
  Entry* join(int device);
  /// For when the clip has no more frames. The last worker to leave gets the run, to finish it.
  std::shared_ptr<ClipRun> leave(Entry& entry);
  /// Hands out no more clips.
  void close();

  /// Of the whole job, from 0 to 1.
  double finished_share() const;

 private:
  Entry* wait_for_entry(int device);

  const std::vector<Clip>& clips_;
  const Job& job_;
  const Ledger& ledger_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry> entries_;
  std::size_t next_clip_ = 0;
  std::int64_t expected_pixels_ = 0;
  bool is_closed_ = false;
};

}  // namespace haliflow::extract
