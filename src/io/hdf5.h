#pragma once

#include <cstdint>
#include <string>

#include "haliflow/image.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

/// Fills a staged file with data sets. The same calls give the same bytes. Failures are FileErrors.
class Hdf5Writer {
 public:
  explicit Hdf5Writer(StagedFile& file);
  Hdf5Writer(Hdf5Writer&&) = delete;
  ~Hdf5Writer();

  /// `plane` is grey floats on the host.
  void add(const std::string& name, const Image& plane);
  /// Leaves only the file's `commit`.
  void close();

 private:
  StagedFile& file_;
  std::int64_t id_ = -1;
};

}  // namespace haliflow::io
