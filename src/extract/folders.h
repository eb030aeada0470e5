// Work on the output's folders, which fails with a FileError.
#pragma once

#include <filesystem>
#include <system_error>
#include <vector>

#include "src/io/fault.h"

namespace haliflow::extract {

inline void make_folder(const std::filesystem::path& folder) {
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
    throw io::file_error("make the folder", folder, error.message());
  }
}

inline void remove_if_present(const std::filesystem::path& file) {
  if (std::error_code error; !std::filesystem::remove(file, error) && error) {
    throw io::file_error("remove", file, error.message());
  }
}

inline bool is_present(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown);
}

/// Nothing if it is not a folder.
inline std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) try {
  if (!std::filesystem::is_directory(folder)) {
    return {};
  }
  return {std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator()};
} catch (const std::filesystem::filesystem_error& error) {
  throw io::file_error("read", folder, error.code().message());
}

}  // namespace haliflow::extract
