#include "src/extract/roster.h"

#include <utility>

namespace haliflow::extract {
namespace {

/// In the frames that a device's workers hold: sixteen of 1920x1080.
constexpr std::int64_t kPixelsInHand = 32 << 20;
/// One uses the device while the other decodes or encodes.
constexpr int kFewestWorkers = 2;
/// A clip's size is only a guess until it is open, so this limits how far memory can overshoot.
constexpr int kMostOpening = 2;

}  // namespace

Roster::Entry* Roster::join(int device) {
  Entry* entry = wait_for_entry(device);
  if (entry == nullptr) {
    return nullptr;
  }
  const std::optional<std::int64_t> pixels = entry->run->open();
  const std::lock_guard lock(mutex_);
  entry->is_opening = false;
  entry->pixels = expected_pixels_ = pixels.value_or(expected_pixels_);
  changed_.notify_all();
  return entry;
}

Roster::Entry* Roster::wait_for_entry(int device) {
  for (std::unique_lock lock(mutex_); !is_closed_; changed_.wait(lock)) {
    int workers = 0;
    int opening = 0;
    std::int64_t pixels = 0;
    Entry* neediest = nullptr;
    for (Entry& entry : entries_) {
      if (entry.device != device) {
        continue;
      }
      workers += entry.workers;
      opening += entry.is_opening ? entry.workers : 0;
      pixels += entry.workers * entry.pixels;
      if (entry.has_frames && (neediest == nullptr || entry.workers < neediest->workers)) {
        neediest = &entry;
      }
    }
    const bool opens = next_clip_ < clips_.size();
    if (!opens && neediest == nullptr) {
      break;
    }
    pixels += opens ? expected_pixels_ : neediest->pixels;
    if (opening < kMostOpening && (workers < kFewestWorkers || pixels <= kPixelsInHand)) {
      if (opens) {
        entries_.push_back({std::make_shared<ClipRun>(clips_[next_clip_++], job_, ledger_), device,
                            expected_pixels_});
        neediest = &entries_.back();
      }
      ++neediest->workers;
      return neediest;
    }
  }
  return nullptr;
}

std::shared_ptr<ClipRun> Roster::leave(Entry& entry) {
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
  entry.has_frames = false;
  if (--entry.workers > 0) {
    return nullptr;
  }
  std::shared_ptr<ClipRun> run = std::move(entry.run);
  entries_.remove_if([](const Entry& any) { return !any.run; });
  return run;
}

void Roster::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

double Roster::finished_share() const {
  const std::lock_guard lock(mutex_);
  auto clips = static_cast<double>(next_clip_ - entries_.size());
  for (const Entry& entry : entries_) {
    clips += entry.run->finished_share();
  }
  return clips / static_cast<double>(clips_.size());
}

}  // namespace haliflow::extract
