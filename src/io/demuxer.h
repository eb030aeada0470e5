#pragma once

#include <cstdint>
#include <optional>

#include "src/io/ffmpeg.h"
#include "src/io/input_file.h"

namespace haliflow::io {

/// The packets of a file's video stream. It reads that file and opens nothing else.
class Demuxer {
 public:
  explicit Demuxer(InputFile& file);

  AVStream& stream() const { return *stream_; }
  /// From the header's count, or else its duration.
  std::optional<std::int64_t> claimed_frames() const;
  /// Valid until the next call, and null after the last. Throws a Fault at damage or a cut.
  const AVPacket* next();

 private:
  void check_end() const;

  InputFile& file_;
  std::uint64_t riff_size_;
  ffmpeg::Owned<AVIOContext> bytes_;
  ffmpeg::Owned<AVFormatContext> container_;
  ffmpeg::Owned<AVPacket> packet_;
  AVStream* stream_ = nullptr;
  /// Met while FFmpeg read ahead to identify the streams.
  std::optional<Fault> early_damage_;
};

}  // namespace haliflow::io
