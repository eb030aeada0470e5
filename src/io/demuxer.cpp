#include "src/io/demuxer.h"

#include <cerrno>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "src/io/fault.h"
#include "src/io/samples.h"

namespace haliflow::io {
namespace {

using ffmpeg::Log;
using ffmpeg::own;

int on_read(void* file, std::uint8_t* data, int count) {
  std::FILE* stream = static_cast<InputFile*>(file)->stream();
  if (const std::size_t read = std::fread(data, 1, count, stream); read > 0) {
    return static_cast<int>(read);
  }
  return std::ferror(stream) != 0 ? AVERROR(EIO) : AVERROR_EOF;
}

std::int64_t on_seek(void* opaque, std::int64_t offset, int whence) {
  const InputFile& file = *static_cast<InputFile*>(opaque);
  if (whence == AVSEEK_SIZE) {
    return static_cast<std::int64_t>(file.size());
  }
  return fseeko(file.stream(), offset, whence & ~AVSEEK_FORCE) == 0 ? ftello(file.stream())
                                                                    : AVERROR(errno);
}

/// An AVI's size by its header, which a writer that could not seek leaves at its most. Otherwise 0.
std::uint64_t riff_size(InputFile& file) {
  constexpr std::size_t kHeaderBytes = 8;
  const std::string header = file.peek(kHeaderBytes);
  if (header.size() < kHeaderBytes || !header.starts_with("RIFF")) {
    return 0;
  }
  const std::uint64_t size = load_integer(&header[4], 4, std::endian::little);
  return size == UINT32_MAX ? 0 : size;
}

ffmpeg::Owned<AVIOContext> bytes_of(InputFile& file) {
  constexpr int kBufferBytes = 1 << 16;
  auto bytes = own(avio_alloc_context(static_cast<unsigned char*>(av_malloc(kBufferBytes)),
                                      kBufferBytes, 0, &file, on_read, nullptr, on_seek));
  if (bytes->buffer == nullptr) {
    throw std::bad_alloc();
  }
  return bytes;
}

ffmpeg::Owned<AVFormatContext> open_container(AVIOContext& bytes) {
  const Log log;
  auto container = own(avformat_alloc_context());
  container->pb = &bytes;
  // No protocol has this name, so a playlist can open neither a URL nor another file.
  container->protocol_whitelist = av_strdup("none");
  if (container->protocol_whitelist == nullptr) {
    throw std::bad_alloc();
  }
  // Without a name, the content alone decides the format. A failure frees the container.
  AVFormatContext* opened = container.release();
  log.check(avformat_open_input(&opened, "", nullptr, nullptr));
  return own(opened);
}

}  // namespace

Demuxer::Demuxer(InputFile& file)
    : file_(file),
      riff_size_(riff_size(file)),
      bytes_(bytes_of(file)),
      container_(open_container(*bytes_)) {
  const Log log(container_.get());
  log.check(avformat_find_stream_info(container_.get(), nullptr));
  early_damage_ = log.has_error() ? std::optional(log.fault(AVERROR_INVALIDDATA)) : std::nullopt;
  const int index = av_find_best_stream(container_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0 || (container_->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
    throw Fault("it has no video stream");
  }
  stream_ = container_->streams[index];
  for (AVStream* other : std::span(container_->streams, container_->nb_streams)) {
    other->discard = other == stream_ ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
}

std::optional<std::int64_t> Demuxer::claimed_frames() const {
  std::int64_t frames = stream_->nb_frames;
  if (frames <= 0 && container_->duration > 0 && stream_->avg_frame_rate.num > 0) {
    frames =
        av_rescale_q(container_->duration, {1, AV_TIME_BASE}, av_inv_q(stream_->avg_frame_rate));
  }
  return frames > 0 ? std::optional(frames) : std::nullopt;
}

const AVPacket* Demuxer::next() {
  if (!packets_.empty()) {
    packets_.pop_front();
  }
  if (packets_.empty() && !read_packet()) {
    check_end();
    return nullptr;
  }
  if ((packets_.front()->flags & AV_PKT_FLAG_CORRUPT) != 0 && !is_before_a_join()) {
    throw Fault("the video is truncated or damaged");
  }
  return packets_.front().get();
}

bool Demuxer::read_packet() {
  const Log log(container_.get());
  auto packet = own(av_packet_alloc());
  int status = 0;
  do {
    av_packet_unref(packet.get());
    status = av_read_frame(container_.get(), packet.get());
  } while (status >= 0 && packet->stream_index != stream_->index);

  // Matroska, for one, only logs that it skipped damage or ended early.
  log.check(log.has_error() ? AVERROR_INVALIDDATA : bytes_->error);
  if (status == AVERROR_EOF) {
    return false;
  }
  log.check(status);
  packets_.push_back(std::move(packet));
  return true;
}

/// Where MPEG-TS files were joined, the packet counter jumps as it does at a loss, and FFmpeg flags
/// one of the last two frames before it. But a key frame follows, and no frame's time is missing.
bool Demuxer::is_before_a_join() {
  constexpr std::size_t kFramesAhead = 2;
  // As in the ffmpeg command, a longer jump is another recording's clock.
  constexpr double kLongestLossSeconds = 10;
  if (std::string_view(container_->iformat->name) != "mpegts") {
    return false;
  }
  bool has_key_frame = false;
  for (std::size_t i = 1; i <= kFramesAhead && (i < packets_.size() || read_packet()); ++i) {
    const double seconds =
        (static_cast<double>(packets_[i]->dts) - static_cast<double>(packets_[i - 1]->dts)) *
        av_q2d(stream_->time_base);
    if (seconds * av_q2d(av_guess_frame_rate(container_.get(), stream_, nullptr)) > 1.5 &&
        seconds < kLongestLossSeconds) {
      return false;
    }
    has_key_frame = has_key_frame || (packets_[i]->flags & AV_PKT_FLAG_KEY) != 0;
  }
  return has_key_frame;
}

void Demuxer::check_end() const {
  if (early_damage_) {
    throw Fault(*early_damage_);
  }
  // An MP4 or AVI that is cut between two packets ends without complaint.
  const AVIndexEntry* last =
      avformat_index_get_entry(stream_, avformat_index_get_entries_count(stream_) - 1);
  if (riff_size_ > file_.size() ||
      (last != nullptr && last->pos >= static_cast<std::int64_t>(file_.size()))) {
    throw Fault("the video is truncated");
  }
}

}  // namespace haliflow::io
