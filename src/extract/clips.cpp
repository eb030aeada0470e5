#include "src/extract/clips.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

#include "src/io/extension.h"
#include "src/io/fault.h"
#include "src/io/input_file.h"

namespace haliflow::extract {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> read_list(const fs::path& list) {
  io::InputFile file(list);
  const std::string bytes = file.read_string(file.size());
  if (bytes.contains('\0')) {
    throw io::Fault("it is UTF-16 or not text: save it as UTF-8");
  }
  std::vector<fs::path> paths;
  for (std::string_view rest = bytes; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    // Lists that were joined have one on each first line.
    if (constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
        line.starts_with(kByteOrderMark)) {
      line.remove_prefix(kByteOrderMark.size());
    }
    if (const std::size_t start = line.find_first_not_of(" \t"); start != std::string_view::npos) {
      paths.emplace_back(line.substr(start, line.find_last_not_of(" \t") + 1 - start));
    }
  }
  if (paths.empty()) {
    throw io::Fault("it lists no clips");
  }
  return paths;
}

fs::path name_of(const fs::path& source, bool class_folder) {
  const fs::path full = ending_in_name(source);
  // As in denseflow, a path that spells no parent has no class.
  const bool has_class =
      class_folder && (source.has_filename() ? source : source.parent_path()).has_parent_path();
  fs::path name = has_class ? full.parent_path().filename() / full.stem() : full.stem();
  const auto is_taken = [](const fs::path& part) {
    return part == "." || part == ".." || part == kMarksFolder || part == kRecordsFolder;
  };
  if (name.empty() || std::any_of(name.begin(), name.end(), is_taken)) {
    throw io::file_error("extract", source, "its name cannot be that of an output folder");
  }
  return name;
}

}  // namespace

fs::path ending_in_name(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

bool is_list(const fs::path& input) {
  return io::lower_case_extension(input) == ".txt";
}

std::vector<Clip> clips_of(const fs::path& input, bool class_folders) {
  if (!is_list(input)) {
    return {{input, name_of(input, false)}};
  }
  std::vector<Clip> clips;
  std::unordered_map<std::string, std::size_t> by_name;
  for (const fs::path& source : io::naming_file("read", input, [&] { return read_list(input); })) {
    const fs::path name = name_of(source, class_folders);
    const auto [entry, is_new] = by_name.emplace(name, clips.size());
    if (is_new) {
      clips.push_back({source, name});
    } else if (const fs::path& other = clips[entry->second].source;
               ending_in_name(other) != ending_in_name(source)) {
      throw io::file_error(
          "extract", source,
          "it would share the output folder '" + name.native() + "' with '" + other.native() + "'");
    }
  }
  return clips;
}

}  // namespace haliflow::extract
