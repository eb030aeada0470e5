#pragma once

#include <CLI/CLI.hpp>

namespace haliflow::command {

void add_superres_command(CLI::App& app);

}  // namespace haliflow::command
