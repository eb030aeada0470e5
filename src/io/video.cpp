#include "src/io/video.h"

#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string>
#include <tuple>

#include "src/io/demuxer.h"
#include "src/io/fault.h"
#include "src/io/pixels.h"
#include "src/io/samples.h"

namespace haliflow::io {
namespace {

using ffmpeg::Log;
using ffmpeg::own;
using ffmpeg::Owned;

const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
  const AVPacketSideData* entry =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* bytes = entry != nullptr ? entry->data : nullptr;
#else
  const std::uint8_t* bytes = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  return reinterpret_cast<const std::int32_t*>(bytes);
}

/// The nearest of EXIF's orientations. The matrix shows (p, q) at (a p + c q, b p + d q).
int orientation_of(const AVStream& stream) {
  const std::int32_t* matrix = display_matrix(stream);
  if (matrix == nullptr) {
    return kUpright;
  }
  const auto [a, b, c, d] = std::array<std::int64_t, 4>{matrix[0], matrix[1], matrix[3], matrix[4]};
  if (std::abs(a) >= std::abs(b)) {
    return d >= 0 ? (a >= 0 ? 1 : 2) : (a < 0 ? 3 : 4);
  }
  return b > 0 ? (c > 0 ? 5 : 6) : (c < 0 ? 7 : 8);
}

Owned<AVCodecContext> open_decoder(const AVCodecParameters& coding) {
  const AVCodec* codec = avcodec_find_decoder(coding.codec_id);
  if (codec == nullptr) {
    throw Fault(std::string("FFmpeg has no decoder for ") + avcodec_get_name(coding.codec_id));
  }
  const Log log;
  Owned<AVCodecContext> decoder = own(avcodec_alloc_context3(codec));
  log.check(avcodec_parameters_to_context(decoder.get(), &coding));
  decoder->max_pixels = kMaxPixels;
  // With several threads, whether damage is noticed depends on their timing.
  decoder->thread_count = 1;
  // H.264's decoder marks the frames that it patches up, and this would also stop it at the
  // harmless faults of a clip that was cut from a longer one.
  if (coding.codec_id != AV_CODEC_ID_H264) {
    decoder->err_recognition |= AV_EF_EXPLODE;
  }
  log.check(avcodec_open2(decoder.get(), codec, nullptr));
  return decoder;
}

/// Gives the RGB that the ffmpeg command does, by each frame's own matrix and range.
class RgbConverter {
 public:
  Image convert(const AVFrame& frame) {
    const ImageFormat format =
        checked_format(frame.width, frame.height, SampleType::u8, Channels::rgb);
    if (const Coding coding{frame.width, frame.height, frame.format, frame.colorspace,
                            frame.color_range};
        coding != coding_) {
      prepare(frame);
      coding_ = coding;
    }
    Log().check(sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height,
                          padded_->data, padded_->linesize));
    return {ImageView(padded_->data[0], format, Strides::interleaved(format, padded_->linesize[0])),
            Location::host()};
  }

 private:
  using Coding = std::tuple<int, int, int, AVColorSpace, AVColorRange>;

  void prepare(const AVFrame& frame) {
    const Log log;
    context_.reset(sws_getContext(
        frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), frame.width,
        frame.height, AV_PIX_FMT_RGB24, SWS_BICUBIC, nullptr, nullptr, nullptr));
    log.check(context_ ? 0 : AVERROR(EINVAL));
    int* from_matrix = nullptr;
    int* to_matrix = nullptr;
    int from_full = 0;
    int to_full = 0;
    int brightness = 0;
    int contrast = 0;
    int saturation = 0;
    sws_getColorspaceDetails(context_.get(), &from_matrix, &from_full, &to_matrix, &to_full,
                             &brightness, &contrast, &saturation);
    if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) {
      from_full = static_cast<int>(frame.color_range == AVCOL_RANGE_JPEG);
    }
    const int* matrix = sws_getCoefficients(frame.colorspace);
    sws_setColorspaceDetails(context_.get(), matrix, from_full, matrix, to_full, brightness,
                             contrast, saturation);

    // The converter works in whole vectors, and needs room for them after each row.
    padded_ = own(av_frame_alloc());
    padded_->width = frame.width + 16;
    padded_->height = frame.height;
    padded_->format = AV_PIX_FMT_RGB24;
    log.check(av_frame_get_buffer(padded_.get(), 0));
  }

  Coding coding_;
  Owned<SwsContext> context_;
  Owned<AVFrame> padded_;
};

class Video final : public ImageSequence {
 public:
  explicit Video(InputFile& file)
      : demuxer_(file),
        decoder_(open_decoder(*demuxer_.stream().codecpar)),
        orientation_(orientation_of(demuxer_.stream())) {}

  std::optional<Image> next() override {
    const Log log;
    int status = 0;
    while ((status = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN)) {
      feed_decoder();
    }
    if (status == AVERROR_EOF) {
      if (damage_) {
        std::rethrow_exception(damage_);
      }
      return std::nullopt;
    }
    log.check(status);
    if (frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      throw Fault("the frame is damaged");
    }
    if (damage_ && may_follow_a_gap()) {
      std::rethrow_exception(damage_);
    }
    last_time_ = frame_->pts;
    return upright(converter_.convert(*frame_), orientation_);
  }

  std::optional<std::int64_t> count() const override { return demuxer_.claimed_frames(); }

 private:
  /// Frames are stored out of order, so one that the decoder held back may follow a lost one.
  bool may_follow_a_gap() const {
    const AVStream& stream = demuxer_.stream();
    const double frames_apart =
        (static_cast<double>(frame_->pts) - static_cast<double>(last_time_)) *
        av_q2d(stream.time_base) * av_q2d(stream.r_frame_rate);
    return !(frames_apart > 0 && frames_apart < 1.5);
  }

  /// Damage ends the input, and is reported after the frames that the decoder still holds.
  void feed_decoder() {
    const Log log;
    try {
      const AVPacket* packet = demuxer_.next();
      if (packet != nullptr && packet->size == 0) {
        return;  // The decoder would take it for the end.
      }
      const int status = avcodec_send_packet(decoder_.get(), packet);
      has_key_frame_ =
          has_key_frame_ || packet == nullptr || (packet->flags & AV_PKT_FLAG_KEY) != 0;
      // A recording may begin with packets that lack what they refer to.
      log.check(has_key_frame_ ? status : 0);
    } catch (const Fault&) {
      damage_ = std::current_exception();
      avcodec_send_packet(decoder_.get(), nullptr);
    }
  }

  Demuxer demuxer_;
  Owned<AVCodecContext> decoder_;
  int orientation_;
  Owned<AVFrame> frame_ = own(av_frame_alloc());
  RgbConverter converter_;
  bool has_key_frame_ = false;
  std::int64_t last_time_ = AV_NOPTS_VALUE;
  std::exception_ptr damage_;
};

}  // namespace

std::unique_ptr<ImageSequence> open_video(InputFile& file) {
  return std::make_unique<Video>(file);
}

}  // namespace haliflow::io
