#pragma once

#include <functional>
#include <string>
#include <vector>

#include "haliflow/image.h"

namespace haliflow::trial {

/// A solver of its own, with generated images on its device.
struct Work {
  /// Waits for the result.
  std::function<void()> run;
  Image result;
};

struct Workload {
  std::string name;
  /// The size is the result's.
  std::function<Work(const Device&, int width, int height)> prepare;
};

/// A kernel is tuned on the first that launches it. Each does a fixed amount of work.
std::vector<Workload> workloads();

}  // namespace haliflow::trial
