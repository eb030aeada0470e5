// What must hold for any input of haliflow's own parsers. libFuzzer and the seeded tests share it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "tests/fuzz/samples.h"

namespace haliflow::fuzz {

/// Lists are known by their extension, and the other formats by their content.
inline constexpr const char* kInputName = "input.txt";

struct Parser {
  const char* name;
  Sample (*make_sample)(Random& random);
  /// Throws FileError, or std::logic_error if the result breaks a rule. It writes beside `file`.
  std::string (*read)(const std::filesystem::path& file);
};

std::span<const Parser> parsers();

/// The file's meaning, or nothing if it is refused in one line. Any exception is a fault.
std::optional<std::string> try_to_read(const Parser& parser, const std::filesystem::path& file);

}  // namespace haliflow::fuzz
