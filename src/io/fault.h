#pragma once

#include <filesystem>
#include <new>
#include <string>
#include <string_view>

#include "haliflow/error.h"

namespace haliflow::io {

/// What is wrong with a file, from code that does not know its name.
class Fault : public Error {
 public:
  using Error::Error;
};

/// The cause that `errno` gives.
Fault system_fault();
/// For a file that holds several images, as in "3 pages".
Fault stack_fault(const std::string& contents);

/// With a question mark for each control character.
std::string on_one_line(std::string text);

/// "cannot VERB 'PATH': CAUSE", on one line whatever the parts hold.
FileError file_error(std::string_view verb, const std::filesystem::path& path,
                     std::string_view cause);

/// Runs `action`, and turns what goes wrong with the file or its pixels into a FileError.
template <typename Action>
auto naming_file(std::string_view verb, const std::filesystem::path& path, const Action& action) {
  try {
    return action();
  } catch (const Fault& error) {
    throw file_error(verb, path, error.what());
  } catch (const InvalidArgument& error) {
    throw file_error(verb, path, error.what());
  } catch (const OutOfMemory& error) {
    throw file_error(verb, path, error.what());
  } catch (const std::bad_alloc&) {
    throw file_error(verb, path, "not enough memory");
  }
}

}  // namespace haliflow::io
