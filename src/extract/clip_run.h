#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <exception>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "haliflow/frames.h"
#include "src/extract/clip_files.h"
#include "src/extract/clip_lock.h"
#include "src/extract/frame_work.h"
#include "src/extract/job.h"
#include "src/extract/ledger.h"

namespace haliflow::extract {

/// The work on one clip, which any number of one station's workers share. Each takes the next frame
/// through all stages, and waits only for the frames before it. So files appear in order, and a
/// failure leaves the same files whatever the threads' timing.
class ClipRun {
 public:
  ClipRun(const Clip& clip, const Job& job, const Ledger& ledger)
      : clip_(clip), job_(job), ledger_(ledger) {}

  const Clip& clip() const { return clip_; }
  /// Opens the clip if it is not open. Returns the pixels of a frame, before or after resizing,
  /// whichever is more, or nothing if the clip has failed.
  std::optional<std::int64_t> open();

  enum class Advance { wrote, held, ended };
  /// Takes one frame. The first frames of a clip are only held for later pairs.
  Advance advance(Station& station, int worker);
  /// From 0 to 1.
  double finished_share() const { return finished_share_; }

  /// After the last `advance` has returned. Gives the number of flows or frames written, or throws
  /// the first failure.
  std::int64_t finish();
  /// After `finish`.
  std::vector<std::filesystem::path> strays() const { return reader_->strays(); }

 private:
  /// One frame's place in the clip.
  struct Turn {
    std::int64_t index = 0;
    FrameReader::Deferred read;
    /// The frame `step` before, if there is one.
    std::shared_future<DeviceFrame> partner;
    std::promise<DeviceFrame> uploaded;
    /// Ready once the frame before has been added, or has failed.
    std::future<void> previous;
    std::promise<void> added;
  };

  FrameReader read_source() const;
  void check_source() const;
  void check_existing_files(const Origin& origin) const;
  double white_for(const Image& frame);
  std::optional<Turn> take_turn();
  std::optional<Addition> process(Turn& turn, Station& station, int worker);

  const Clip& clip_;
  const Job& job_;
  const Ledger& ledger_;
  /// Outlives `files_`, which removes its temporaries.
  std::optional<ClipLock> lock_;
  std::optional<ClipFiles> files_;
  std::once_flag found_whites_;
  std::map<SampleType, double> whites_;
  std::optional<std::int64_t> claimed_frames_;
  std::atomic<bool> has_ended_ = false;
  std::atomic<double> finished_share_ = 0;
  /// The first in the order of the frames. Only the frame whose turn it is to be added touches it.
  std::exception_ptr failure_;

  /// Guards the members below.
  std::mutex mutex_;
  std::optional<FrameReader> reader_;
  std::optional<std::int64_t> pixels_;
  std::int64_t next_index_ = 0;
  std::deque<std::shared_future<DeviceFrame>> recent_frames_;
  std::future<void> last_added_;
};

}  // namespace haliflow::extract
