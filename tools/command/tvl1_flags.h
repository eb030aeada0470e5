#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "haliflow/tvl1.h"

namespace haliflow::command {

/// A flag for each field of TvL1Options. Those that are given override the preset.
class TvL1Flags {
 public:
  void add_to(CLI::App& app);
  /// Throws InvalidArgument if the result is not valid.
  TvL1Options options(const std::string& preset) const;

 private:
  template <typename T>
  CLI::Option* add(CLI::App& app, const std::string& flag, T TvL1Options::*field,
                   const std::string& help);

  std::vector<std::function<void(TvL1Options&)>> overrides_;
};

}  // namespace haliflow::command
