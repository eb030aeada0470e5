#include "src/io/ffmpeg.h"

#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>

namespace haliflow::io::ffmpeg {
namespace {

thread_local Log* innermost_log = nullptr;

}  // namespace

Log::Log(const void* source) : source_(source), outer_(std::exchange(innermost_log, this)) {
  // FFmpeg has one log for the process, and reports some damage nowhere else.
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, on_message);
}

Log::~Log() {
  innermost_log = outer_;
}

void Log::on_message(void* source, int level, const char* format, va_list arguments) {
  Log* log = innermost_log;
  if (log == nullptr) {
    av_log_default_callback(source, level, format, arguments);
  } else if (level <= AV_LOG_ERROR && !log->has_error() &&
             (log->source_ == nullptr || log->source_ == source)) {
    char* text = log->error_.data();
    std::vsnprintf(text, log->error_.size(), format, arguments);
    text[std::strcspn(text, "\n")] = '\0';
  }
}

Fault Log::fault(int status) const {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
  av_strerror(status, cause.data(), cause.size());
  return Fault(std::string("invalid or damaged video: ") +
               (has_error() ? error_.data() : cause.data()));
}

void Log::check(int status) const {
  if (status < 0) {
    throw fault(status);
  }
}

}  // namespace haliflow::io::ffmpeg
