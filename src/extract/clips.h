// From the command's input to the clips that it names.
#pragma once

#include <filesystem>
#include <vector>

namespace haliflow::extract {

/// Folders in the output root: for the marks of finished clips, and for how they were made.
inline constexpr const char* kMarksFolder = ".done";
inline constexpr const char* kRecordsFolder = ".haliflow";

struct Clip {
  std::filesystem::path source;
  /// [class/]stem, which is its place in the output root.
  std::filesystem::path name;
};

/// An absolute spelling whose last part is the file's or folder's own name, not "", "." or "..".
std::filesystem::path ending_in_name(const std::filesystem::path& path);

bool is_list(const std::filesystem::path& input);

/// The input itself, or each path of a list once. With `class_folders`, a listed clip keeps its
/// parent folder's name. Throws FileError if the list is bad or two clips would get one name.
std::vector<Clip> clips_of(const std::filesystem::path& input, bool class_folders);

}  // namespace haliflow::extract
