#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <string>

#include "haliflow/flow.h"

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
  std::string preset_ = "default";
  /// By flag, as typed.
  std::map<std::string, std::string> values_;
};

}  // namespace haliflow::command
