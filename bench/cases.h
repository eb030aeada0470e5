#pragma once

#include <string>
#include <variant>
#include <vector>

#include "haliflow/haliflow.h"

namespace haliflow::bench {

/// A pair of 8-bit grey images.
struct Input {
  std::string name;
  /// Within the data folder. Its images are enlarged if they are smaller than this input.
  std::string folder;
  int width = 0;
  int height = 0;
};

using MethodOptions = std::variant<TvL1Options, FarnebackOptions, BroxOptions>;

FlowSolver make_solver(const Device& device, const MethodOptions& options);

struct Case {
  std::string name;
  Input input;
  MethodOptions options;
  /// Time for each pair with many in flight, not the time of one.
  bool streams = false;
  /// The row of the baseline to compare with, if it is not the case's own.
  std::string stand_in = {};
};

std::vector<Case> all_cases();

}  // namespace haliflow::bench
