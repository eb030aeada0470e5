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

std::string on_one_line(std::string text) {
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == '\x7f'; };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  return text;
}

FileError file_error(std::string_view verb, const std::filesystem::path& path,
                     std::string_view cause) {
  return FileError(on_one_line("cannot " + std::string(verb) + " '" + path.string() +
                               "': " + std::string(cause)));
}

}  // namespace haliflow::io
