#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include <string>

#include "haliflow/flow.h"
#include "tools/command/option_flags.h"

namespace haliflow::command {

/// --method, --preset, and a flag for each option of each flow method, which overrides the preset.
class MethodFlags {
 public:
  using MakeSolver = std::function<FlowSolver(const Device&)>;

  void add_to(CLI::App& app);
  /// Throws CLI::ValidationError if the options are not valid for the method.
  MakeSolver chosen() const;

 private:
  std::string method_ = "tvl1";
  OptionValues values_;
};

}  // namespace haliflow::command
