#include "src/extract/clip_run.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "src/io/fault.h"
#include "src/io/frame_folder.h"

namespace haliflow::extract {

namespace fs = std::filesystem;

void ClipRun::check_source() const {
  std::error_code unknown;
  if (job_.needs_folders && !fs::is_directory(clip_.source, unknown)) {
    throw io::file_error("read", clip_.source, "it is not a folder, as --inputFrames says");
  }
  // Flow may lie among the frames, which the reader tells from it.
  if (fs::equivalent(clip_.source, job_.root / clip_.name, unknown) &&
      (job_.settings.step == 0 || !fs::is_directory(clip_.source, unknown) ||
       io::is_named_as_flow(io::frame_names(clip_.source).front()))) {
    throw io::file_error("extract", clip_.source,
                         "the output would overwrite it: choose another --outputDir");
  }
}

std::optional<std::int64_t> ClipRun::open() {
  const std::lock_guard lock(mutex_);
  if (!pixels_ && !has_ended_) {
    try {
      const ImageFormat stored = reader_.emplace(clip_.source).format();
      const ImageFormat resized = job_.settings.resized(stored);
      check_source();
      ledger_.unmark(clip_);
      files_.emplace(job_.root / clip_.name, job_.settings);
      claimed_frames_ = reader_->count();
      pixels_ = std::max(stored.width * stored.height, resized.width * resized.height);
    } catch (...) {
      failure_ = std::current_exception();
      has_ended_ = true;
    }
  }
  return pixels_;
}

std::optional<ClipRun::Turn> ClipRun::take_turn() {
  const std::lock_guard lock(mutex_);
  if (has_ended_) {
    return std::nullopt;
  }
  Turn turn;
  try {
    turn.read = reader_->defer_next();
  } catch (...) {
    // It waits its turn, behind any failure of an earlier frame.
    turn.read = [error = std::current_exception()]() -> Frame { std::rethrow_exception(error); };
    has_ended_ = true;
  }
  if (!turn.read) {
    has_ended_ = true;
    return std::nullopt;
  }
  turn.index = next_index_++;
  recent_frames_.push_back(turn.uploaded.get_future());
  if (std::ssize(recent_frames_) > std::abs(job_.settings.step)) {
    turn.partner = std::move(recent_frames_.front());
    recent_frames_.pop_front();
  }
  turn.previous = std::exchange(last_added_, turn.added.get_future());
  return turn;
}

std::optional<Addition> ClipRun::process(Turn& turn, Station& station, int worker) const {
  // If this frame fails, the broken promise releases the one that waits for it.
  std::promise<DeviceFrame> uploaded = std::move(turn.uploaded);
  const int step = job_.settings.step;
  FrameWork work(station, worker, turn.read().image);
  if (step == 0) {
    return files_->encode_frame(turn.index, work.picture());
  }
  const DeviceFrame frame = work.upload();
  uploaded.set_value(frame);
  if (!turn.partner.valid()) {
    return std::nullopt;
  }
  const DeviceFrame& earlier = turn.partner.get();
  return step > 0 ? files_->encode_flow(turn.index - step, work.solve(earlier, frame))
                  : files_->encode_flow(turn.index, work.solve(frame, earlier));
}

ClipRun::Advance ClipRun::advance(Station& station, int worker) {
  std::optional<Turn> turn = take_turn();
  if (!turn) {
    return Advance::ended;
  }
  std::packaged_task task([&] { return process(*turn, station, worker); });
  task();
  if (turn->previous.valid()) {
    turn->previous.wait();
  }
  Advance result = Advance::ended;
  try {
    if (!failure_) {
      std::optional<Addition> addition = task.get_future().get();
      if (addition) {
        files_->add(*addition);
      }
      result = addition ? Advance::wrote : Advance::held;
      finished_share_ = claimed_frames_ ? std::min(1.0, (turn->index + 1.0) / *claimed_frames_) : 0;
    }
  } catch (...) {
    failure_ = std::current_exception();
    has_ended_ = true;
  }
  turn->added.set_value();
  return result;
}

std::int64_t ClipRun::finish() {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  files_->finish();
  if (job_.marks_clips) {
    ledger_.mark(clip_);
  }
  return files_->additions();
}

}  // namespace haliflow::extract
