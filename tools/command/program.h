// What the command and the benchmark share: exit statuses, error lines and the device flags.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "haliflow/device.h"

namespace haliflow::command {

/// Parses the arguments with the flags that `define` adds, and so runs their callbacks. Returns 0,
/// or prints one line and returns 2 for misuse (any CLI::ParseError) and 1 for other failures.
int run_program(const std::string& name, const std::string& summary, int argc, char** argv,
                const std::function<void(CLI::App&)>& define);

/// Calls `check`, and turns its InvalidArgument into misuse.
void check_usage(const std::function<void()>& check);

struct DeviceFlags {
  void add_to(CLI::App& app);
  Device open() const;

  std::string name = "auto";
  int threads = 0;
};

}  // namespace haliflow::command
