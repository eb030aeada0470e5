#include "src/io/staged_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <utility>

#include "src/io/fault.h"

namespace haliflow::io {
namespace {

namespace fs = std::filesystem;

fs::path replaceable_target(const fs::path& path) {
  try {
    // This throws on a loop of links, so the walk below ends.
    const fs::file_status status = fs::status(path);
    if (fs::is_directory(status)) {
      throw Fault("it is a directory");
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
      throw Fault("it is not a regular file");
    }
    // A rename alone would replace a read-only file.
    if (fs::exists(status) && access(path.c_str(), W_OK) != 0) {
      throw system_fault();
    }
    // Not `canonical` alone: the last link may lead to a file that is yet to be made.
    fs::path target = fs::absolute(path);
    while (fs::is_symlink(target)) {
      target = target.parent_path() / fs::read_symlink(target);
    }
    return fs::canonical(target.parent_path()) / target.filename();
  } catch (const fs::filesystem_error& error) {
    throw Fault(error.code().message());
  }
}

}  // namespace

StagedFile::StagedFile(fs::path path)
    : path_(std::move(path)),
      target_(naming_file("write", path_, [&] { return replaceable_target(path_); })) {
  open();
  discard();
  state_ = State::empty;
}

StagedFile::StagedFile(fs::path path, Resumable resumable)
    : path_(std::move(path)),
      target_(path_),
      temporary_(std::move(resumable.temporary)),
      is_resumable_(true) {}

StagedFile::~StagedFile() {
  discard();
}

void StagedFile::write(const void* data, std::size_t count) {
  open();
  if (std::fwrite(data, 1, count, stream_) != count) {
    fail();
  }
}

void StagedFile::close() {
  if (state_ == State::closed) {
    return;
  }
  open();
  state_ = State::closed;
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) {
    fail();
  }
}

void StagedFile::commit() {
  close();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail();
  }
  state_ = State::spent;
}

void StagedFile::open() {
  if (state_ == State::open) {
    return;
  }
  if (state_ != State::empty) {
    throw file_error("write", path_, "the writing has already ended");
  }
  // Unlike mkstemp, an exclusive fopen lets the umask set the permissions.
  do {
    if (!is_resumable_) {
      temporary_ =
          target_.parent_path() / (".haliflow-" + std::to_string(std::random_device()()) + ".tmp");
    }
    stream_ = std::fopen(temporary_.c_str(), "wbxe");
  } while (stream_ == nullptr && errno == EEXIST &&
           (!is_resumable_ || unlink(temporary_.c_str()) == 0));
  if (stream_ == nullptr) {
    fail();
  }
  state_ = State::open;
  // A private file stays private. The result is ignored, as some file systems have no modes.
  if (struct stat replaced{}; stat(target_.c_str(), &replaced) == 0) {
    fchmod(fileno(stream_), replaced.st_mode & ACCESSPERMS);
  }
}

void StagedFile::discard() {
  if (state_ == State::open) {
    std::fclose(std::exchange(stream_, nullptr));
  }
  if (state_ == State::open || state_ == State::closed) {
    unlink(temporary_.c_str());
  }
  state_ = State::spent;
}

void StagedFile::fail() {
  const Fault cause = system_fault();
  discard();
  throw file_error("write", path_, cause.what());
}

}  // namespace haliflow::io
