#include "src/extract/clip_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "src/extract/folders.h"

namespace haliflow::extract {

ClipLock::ClipLock(const std::filesystem::path& root, const Clip& clip) {
  // NFS locks only a file that is open for writing. It stays, or two jobs could each lock their
  // own.
  const std::filesystem::path file = root / kRecordsFolder / clip.name / "lock";
  make_folder(file.parent_path());
  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (descriptor_ < 0) {
    throw io::file_error("write", file, io::system_fault().what());
  }
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    const io::Fault cause =
        errno == EWOULDBLOCK ? io::Fault("another job is writing it") : io::system_fault();
    close(descriptor_);
    throw io::file_error("lock", root / clip.name, cause.what());
  }
}

ClipLock::~ClipLock() {
  close(descriptor_);
}

}  // namespace haliflow::extract
