#include "src/io/input_file.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "src/io/fault.h"

namespace haliflow::io {

InputFile::InputFile(const std::filesystem::path& path) : stream_(std::fopen(path.c_str(), "rbe")) {
  struct stat status{};
  if (!stream_ || fstat(fileno(stream()), &status) != 0) {
    throw system_fault();
  }
  if (S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  } else if (S_ISFIFO(status.st_mode)) {
    buffer_pipe();
  } else {
    throw Fault(S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a regular file");
  }
  if (size_ == 0) {
    throw Fault("the file is empty");
  }
}

void InputFile::buffer_pipe() {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
  std::array<char, 4096> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream())) {
    if (piped_.size() + count > kMaxBytes) {
      throw Fault("a pipe may carry at most 1 GiB");
    }
    piped_.append(block.data(), count);
  }
  size_ = piped_.size();
  stream_.reset(fmemopen(piped_.data(), size_, "rb"));
  if (!stream_ && size_ != 0) {
    throw system_fault();
  }
}

std::uint64_t InputFile::remaining() const {
  return size_ - std::min<std::uint64_t>(size_, ftello(stream()));
}

void InputFile::require(std::uint64_t count) const {
  if (count > remaining()) {
    throw Fault("the file is truncated: it has " + std::to_string(size_) +
                " bytes and needs at least " + std::to_string(size_ - remaining() + count));
  }
}

void InputFile::read(void* to, std::size_t count) {
  if (std::fread(to, 1, count, stream()) != count) {
    throw std::ferror(stream()) != 0 ? system_fault() : Fault("the file is truncated");
  }
}

std::string InputFile::read_string(std::size_t count) {
  require(count);
  std::string bytes(count, '\0');
  read(bytes.data(), count);
  return bytes;
}

std::string InputFile::peek(std::size_t count) {
  std::string bytes = read_string(std::min<std::uint64_t>(count, remaining()));
  if (fseeko(stream(), -static_cast<off_t>(bytes.size()), SEEK_CUR) != 0) {
    throw system_fault();
  }
  return bytes;
}

}  // namespace haliflow::io
