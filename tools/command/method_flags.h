#pragma once

#include <CLI/CLI.hpp>

#include <string>

#include "haliflow/flow_options.h"
#include "tools/command/option_flags.h"

namespace haliflow::command {

/// Throws InvalidArgument for an unknown name.
FlowOptions flow_preset(const std::string& method, const std::string& preset);

/// --method, --preset, and a flag for each option of each flow method, which overrides the preset.
class MethodFlags {
 public:
  void add_to(CLI::App& app);
  /// Throws CLI::ValidationError if the options are not valid for the method.
  FlowOptions chosen() const;

 private:
  std::string method_ = "tvl1";
  OptionValues values_;
};

}  // namespace haliflow::command
