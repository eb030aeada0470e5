#include "src/io/fault.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace haliflow::io {

Fault system_fault() {
  return Fault(std::generic_category().message(errno));
}

Fault stack_fault(const std::string& contents) {
  return Fault("the file holds a stack of " + contents + ", not a single image");
}

FileError file_error(std::string_view verb, const std::filesystem::path& path,
                     std::string_view cause) {
  std::string line =
      "cannot " + std::string(verb) + " '" + path.string() + "': " + std::string(cause);
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  std::replace_if(line.begin(), line.end(), is_control, '?');
  return FileError(line);
}

}  // namespace haliflow::io
