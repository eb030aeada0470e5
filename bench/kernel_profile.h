// The kernels of a call. On a CPU they are timed here. On a GPU, Nsight Compute times the launches
// that are picked here, and nsight.py joins the two lists.
#pragma once

#include <string>
#include <vector>

#include "bench/cases.h"

namespace haliflow::bench {

/// On a CPU, all launches of a kernel in one call. On a GPU, those of one entry with one grid.
struct KernelGroup {
  std::string kernel;
  /// Its name in the PTX.
  std::string entry;
  double launches = 0;
  /// Sums over its launches, on a CPU. The bytes are 0 if they are not known.
  double milliseconds = 0;
  double buffer_bytes = 0;
};

/// On a GPU it needs HALIFLOW_NO_GRAPHS. It turns the profiler on for the middle launch of each
/// group, and gives the groups in that order.
std::vector<KernelGroup> profile_kernels(const Case& timed, const Device& device,
                                         const std::vector<Image>& images);

}  // namespace haliflow::bench
