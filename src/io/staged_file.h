#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>

namespace haliflow::io {

/// An output that appears whole or not at all: bytes go to a temporary file beside the target,
/// which `commit` renames and the destructor otherwise removes. Failures are FileErrors.
///
/// For several outputs, construct all, write and close all, then commit all.
class StagedFile {
 public:
  /// Fails at once if a temporary cannot be made or the target may not be replaced. Nothing stays
  /// on disk until the first write, so a process killed during long work leaves nothing behind.
  explicit StagedFile(std::filesystem::path path);
  /// For the many files of a job that is run again after a kill. The caller names the temporary
  /// and keeps other writers from it, so the next run can find what this one left. Nothing is tried
  /// before the first write, and a symbolic link is replaced, not followed.
  struct Resumable {
    std::filesystem::path temporary;
  };
  StagedFile(std::filesystem::path path, Resumable resumable);
  StagedFile(StagedFile&&) = delete;
  ~StagedFile();

  /// As the caller spelled it.
  const std::filesystem::path& path() const { return path_; }
  /// The file that `commit` makes or replaces: absolute, with symbolic links followed.
  const std::filesystem::path& target() const { return target_; }

  void write(const void* data, std::size_t count);
  /// Ends the writing. A full disk shows here at the latest.
  void close();
  /// Once it is closed, a library that opens files by name may fill it.
  const std::filesystem::path& temporary() const { return temporary_; }
  /// Closes the temporary and gives it the target's name.
  void commit();

 private:
  enum class State { empty, open, closed, spent };

  void open();
  void discard();
  /// Discards the temporary, and throws the cause in `errno`.
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* stream_ = nullptr;
  State state_ = State::empty;
  bool is_resumable_ = false;
};

}  // namespace haliflow::io
