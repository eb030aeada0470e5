// The rules that the subcommands keep for their files.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "haliflow/image.h"
#include "src/io/staged_file.h"

namespace haliflow::command {

using Path = std::string;
using OptionalPath = std::optional<Path>;

/// Returns `image`, or throws FileError if its size is not that of `like`.
Image of_same_size(const Image& image, const Path& path, const Image& like, const Path& like_path);

/// Throws FileError if standard output cannot take it.
void print_line(const std::string& line);

/// A command's outputs, which are all written before any replaces a file.
class Outputs {
 public:
  enum class Content { flow, image, map, cloud };

  /// Call it before any work. Returns null without a path. It is misuse to name a wrong extension,
  /// another output, or any of `spared`.
  io::StagedFile* add(const OptionalPath& path, Content content,
                      const std::vector<OptionalPath>& spared);
  void commit();

 private:
  std::list<io::StagedFile> files_;
};

}  // namespace haliflow::command
