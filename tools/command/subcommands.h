// Each is defined in the file of its name.
#pragma once

#include <CLI/CLI.hpp>

namespace haliflow::command {

void add_extract_command(CLI::App& app);
void add_flow_command(CLI::App& app);
void add_stereo_command(CLI::App& app);
void add_superres_command(CLI::App& app);
void add_warp_command(CLI::App& app);

}  // namespace haliflow::command
