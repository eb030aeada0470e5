#pragma once

#include <cstdlib>
#include <filesystem>

namespace haliflow::test {

/// A path within the folder of public data that HALIFLOW_SHARED_DIR names. It may not exist.
inline std::filesystem::path shared_path(const std::filesystem::path& inside) {
  const char* folder = std::getenv("HALIFLOW_SHARED_DIR");
  return std::filesystem::path(folder != nullptr ? folder : "HALIFLOW_SHARED_DIR") / inside;
}

}  // namespace haliflow::test
