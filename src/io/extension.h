#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace haliflow::io {

/// Unlike `std::tolower`, the same in every locale.
inline char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 'a' - 'A') : letter;
}

inline std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), lower_case);
  return extension;
}

}  // namespace haliflow::io
