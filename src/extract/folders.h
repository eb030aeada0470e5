// Changes to the output's folders, which fail with a FileError.
#pragma once

#include <filesystem>
#include <system_error>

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

}  // namespace haliflow::extract
