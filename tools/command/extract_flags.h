#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "tools/command/extract_request.h"

namespace haliflow::command {

/// Adds denseflow's flags and our own. Once they are parsed, `serve` gets what they ask for.
void add_extract_flags(CLI::App& command, const std::function<void(const ExtractRequest&)>& serve);

}  // namespace haliflow::command
