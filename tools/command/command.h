#pragma once

#include <string>
#include <vector>

namespace haliflow::command {

/// The `haliflow` command. Takes the program's name and its arguments, and returns its exit status.
int run_command(const std::vector<std::string>& typed);

}  // namespace haliflow::command
