#pragma once

#include <filesystem>

#include "src/extract/clips.h"

namespace haliflow::extract {

/// Keeps other jobs from a clip's output while it lives, or until the process dies.
class ClipLock {
 public:
  /// Throws FileError if another job has the clip.
  ClipLock(const std::filesystem::path& root, const Clip& clip);
  ClipLock(ClipLock&&) = delete;
  ~ClipLock();

 private:
  int descriptor_;
};

}  // namespace haliflow::extract
