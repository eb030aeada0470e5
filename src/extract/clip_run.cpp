#include "src/extract/clip_run.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "src/extract/white.h"
#include "src/io/fault.h"
#include "src/io/frame_folder.h"

namespace haliflow::extract {

namespace fs = std::filesystem;

namespace {

FileError refusal(const Clip& clip, const std::string& cause) {
  return io::file_error("extract", clip.source, cause + ": choose another --outputDir");
}

/// Whether the source, or a file in it, is one of `files` or a link to one.
bool leads_to_any(const fs::path& source, const std::vector<fs::path>& files) {
  std::error_code broken;
  std::set<fs::path> targets;
  for (const fs::path& file : files) {
    targets.insert(fs::weakly_canonical(file, broken));
  }
  const auto is_target = [&](const fs::path& path) {
    return targets.contains(fs::canonical(path, broken));
  };
  // Flow that lies among the frames is not part of the source.
  return is_target(source) ||
         (fs::is_directory(source, broken) &&
          std::ranges::any_of(io::frame_names(source).frames,
                              [&](const std::string& name) { return is_target(source / name); }));
}

}  // namespace

FrameReader ClipRun::read_source() const {
  return FrameReader(clip_.source, [this](const ImageFormat& first, const ImageFormat& other) {
    const ImageFormat expected = job_.settings.resized(first);
    const ImageFormat resized = job_.settings.resized(other);
    return resized.width == expected.width && resized.height == expected.height;
  });
}

void ClipRun::check_source() const {
  std::error_code unknown;
  if (job_.needs_folders && !fs::is_directory(clip_.source, unknown)) {
    throw io::file_error("read", clip_.source, "it is not a folder, as --inputFrames says");
  }
  // Flow may lie among the frames, which the reader tells from it.
  if (fs::equivalent(clip_.source, job_.root / clip_.name, unknown) &&
      (job_.settings.step == 0 || !fs::is_directory(clip_.source, unknown) ||
       io::is_named_as_flow(io::frame_names(clip_.source).frames.front()))) {
    throw refusal(clip_, "the output would overwrite it");
  }
}

void ClipRun::check_existing_files(const Origin& origin) const {
  for (const SaveType type : job_.settings.written_types()) {
    const std::vector<fs::path> files = files_->existing(type);
    if (files.empty()) {
      continue;
    }
    if (leads_to_any(clip_.source, files)) {
      throw refusal(clip_, "the output would overwrite it");
    }
    if (!ledger_.may_replace(clip_, type, origin)) {
      throw refusal(
          clip_, "'" + files.front().native() + "' is in the way, and is not its earlier result");
    }
  }
}

double ClipRun::white_for(const Image& frame) {
  if (frame.type() == SampleType::u8 || job_.settings.full_scale > 0) {
    return job_.settings.full_scale;
  }
  std::call_once(found_whites_, [&] {
    // A pipe cannot be read twice.
    if (std::error_code unknown; !fs::is_fifo(clip_.source, unknown)) {
      whites_ = whites_of(read_source());
    }
  });
  const auto found = whites_.find(frame.type());
  return found != whites_.end() ? found->second : white_of(frame);
}

std::optional<std::int64_t> ClipRun::open() {
  const std::lock_guard lock(mutex_);
  if (!pixels_ && !has_ended_) {
    try {
      const ImageFormat stored = reader_.emplace(read_source()).format();
      const ImageFormat resized = job_.settings.resized(stored);
      check_source();
      const Origin origin = Origin::of(clip_.source);
      lock_.emplace(job_.root, clip_);
      files_.emplace(job_.root / clip_.name, job_.settings);
      check_existing_files(origin);
      ledger_.begin(clip_, origin);
      files_->begin();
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

std::optional<Addition> ClipRun::process(Turn& turn, Station& station, int worker) {
  // If this frame fails, the broken promise releases the one that waits for it.
  std::promise<DeviceFrame> uploaded = std::move(turn.uploaded);
  const int step = job_.settings.step;
  const Image image = turn.read().image;
  FrameWork work(station, worker, image);
  if (step == 0) {
    return files_->encode_frame(turn.index, work.picture(white_for(image)));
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
