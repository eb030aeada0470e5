#pragma once

#include <filesystem>
#include <string>

namespace haliflow::extract {

/// Tells sources of one name apart. Each member is one line.
struct Origin {
  static Origin of(const std::filesystem::path& source);

  /// Whether it is the same source, which may have changed or moved, but not both.
  bool continues(const Origin& earlier) const {
    return place == earlier.place || (!fingerprint.empty() && fingerprint == earlier.fingerprint);
  }

  std::string place;
  /// From the size and samples of the content. Empty if the source is a pipe or cannot be read.
  std::string fingerprint;
};

}  // namespace haliflow::extract
