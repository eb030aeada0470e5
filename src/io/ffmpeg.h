// FFmpeg's objects, errors and log in this library's terms.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <cstdarg>
#include <memory>
#include <new>

#include "src/io/fault.h"

namespace haliflow::io::ffmpeg {

struct Free {
  void operator()(AVCodecContext* decoder) const { avcodec_free_context(&decoder); }
  void operator()(AVFormatContext* container) const { avformat_close_input(&container); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* converter) const { sws_freeContext(converter); }
  void operator()(AVIOContext* bytes) const {
    av_freep(&bytes->buffer);
    avio_context_free(&bytes);
  }
};

template <typename T>
using Owned = std::unique_ptr<T, Free>;

template <typename T>
Owned<T> own(T* allocated) {
  if (allocated == nullptr) {
    throw std::bad_alloc();
  }
  return Owned<T>(allocated);
}

/// While one lives, what FFmpeg logs on this thread is not printed, and its first error is kept.
class Log {
 public:
  /// With a `source`, only that object's errors are kept.
  explicit Log(const void* source = nullptr);
  Log(Log&&) = delete;
  ~Log();

  bool has_error() const { return error_[0] != '\0'; }
  /// In the words of the kept error, or else of `status`.
  Fault fault(int status) const;
  /// Throws that if `status` is negative.
  void check(int status) const;

 private:
  static void on_message(void* source, int level, const char* format, va_list arguments);

  const void* source_;
  Log* outer_;
  std::array<char, 256> error_{};
};

}  // namespace haliflow::io::ffmpeg
