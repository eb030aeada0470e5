#include "tools/command/enlargement.h"

#include <cstring>
#include <exception>

#include "haliflow/error.h"
#include "tools/command/progress.h"

namespace haliflow::command {
namespace {

/// With grey repeated as colour, and an opaque alpha.
Image widened(const Image& image, Channels channels) {
  Image wide({image.width(), image.height(), image.type(), channels});
  const bool is_grey = image.channels() == Channels::grey;
  const int bytes = byte_count(image.type());
  constexpr float kOpaqueFloat = 1;
  constexpr std::uint16_t kOpaqueInteger = 0xffff;
  const void* opaque =
      image.type() == SampleType::f32 ? static_cast<const void*>(&kOpaqueFloat) : &kOpaqueInteger;
  for (int channel = 0; channel < channel_count(channels); ++channel) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        std::memcpy(wide.address(x, y, channel),
                    channel == 3 ? opaque : image.address(x, y, is_grey ? 0 : channel), bytes);
      }
    }
  }
  return wide;
}

class Enlargement {
 public:
  Enlargement(BtvL1& solver, ResultFiles& files, FrameReader& reader)
      : solver_(solver), files_(files), reader_(reader), format_(reader.format()) {}

  void run() {
    while (const std::optional<Frame> frame = next_frame()) {
      if (!push(*frame)) {
        break;
      }
      files_.expect(*frame);
      write_results();
    }
    end_clip();
    files_.finish();
    if (bad_frame_) {
      std::rethrow_exception(bad_frame_);
    }
  }

 private:
  std::optional<Frame> next_frame() {
    try {
      return reader_.next();
    } catch (const FileError&) {
      bad_frame_ = std::current_exception();
      return std::nullopt;
    }
  }

  /// Programs save a frame with as few channels as it needs. So one with fewer than its clip is
  /// widened, and one with more begins a new clip.
  bool push(const Frame& frame) {
    const Image& image = frame.image;
    const bool may_adapt = image.type() == format_.type && image.channels() != Channels::uv;
    const int extra_channels =
        may_adapt ? channel_count(image.channels()) - channel_count(format_.channels) : 0;
    if (extra_channels > 0) {
      end_clip();
      format_ = image.format();
    }
    try {
      solver_.push(extra_channels < 0 ? widened(image, format_.channels) : image);
    } catch (const InvalidArgument& error) {
      bad_frame_ = std::make_exception_ptr(FileError(frame.description + ": " + error.what()));
    }
    return !bad_frame_;
  }

  void write_results() {
    while (const std::optional<Image> result = solver_.pull()) {
      files_.write(*result);
      const auto count = reader_.count();
      ++done_;
      progress_.show(done_,
                     count ? std::optional(static_cast<double>(done_) / static_cast<double>(*count))
                           : std::nullopt);
    }
  }

  void end_clip() {
    solver_.flush();
    write_results();
  }

  BtvL1& solver_;
  ResultFiles& files_;
  FrameReader& reader_;
  ImageFormat format_;
  Progress progress_{"frames"};
  std::int64_t done_ = 0;
  std::exception_ptr bad_frame_;
};

}  // namespace

void enlarge_frames(FrameReader& reader, BtvL1& solver, ResultFiles& files) {
  Enlargement(solver, files, reader).run();
}

}  // namespace haliflow::command
