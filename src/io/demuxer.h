#pragma once

#include <cstdint>
#include <deque>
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
  /// Adds a packet to `packets_`, unless the file has ended.
  bool read_packet();
  bool is_before_a_join();
  void check_end() const;

  InputFile& file_;
  std::uint64_t riff_size_;
  ffmpeg::Owned<AVIOContext> bytes_;
  ffmpeg::Owned<AVFormatContext> container_;
  /// The one that was given last, and those that were read ahead.
  std::deque<ffmpeg::Owned<AVPacket>> packets_;
  AVStream* stream_ = nullptr;
  /// Met while FFmpeg read ahead to identify the streams.
  std::optional<Fault> early_damage_;
};

}  // namespace haliflow::io
