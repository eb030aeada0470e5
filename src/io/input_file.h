#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace haliflow::io {

/// A file or pipe to read, which can seek and knows its size. Failures are Faults.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  InputFile(InputFile&&) = delete;

  std::FILE* stream() const { return stream_.get(); }
  std::uint64_t size() const { return size_; }
  std::uint64_t remaining() const;
  /// Throws unless `count` more bytes follow. Call it before allocating for them.
  void require(std::uint64_t count) const;

  void read(void* to, std::size_t count);
  std::string read_string(std::size_t count);
  /// Up to `count` of the next bytes, which stay unread.
  std::string peek(std::size_t count);
  /// The next byte, or EOF.
  int get() { return getc_unlocked(stream()); }

 private:
  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  void buffer_pipe();

  std::string piped_;
  std::unique_ptr<std::FILE, Close> stream_;
  std::uint64_t size_ = 0;
};

}  // namespace haliflow::io
