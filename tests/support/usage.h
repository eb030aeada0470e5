// Watches what this process takes from the system and the driver, and makes it run short. Other
// processes on the GPU neither disturb this nor suffer from it.
#pragma once

#include <cstdint>

#include "haliflow/device.h"

namespace haliflow::test {

/// Since the process began, or for a GPU since `watch`.
struct Usage {
  /// This thread's calls of operator new, and any thread's images, workspaces and driver objects.
  std::int64_t allocations = 0;
  /// The calls of the driver that may wait for the device.
  std::int64_t waits = 0;

  /// The heap, which holds the CPU's workspaces too.
  std::int64_t host_bytes = 0;
  std::int64_t gpu_bytes = 0;
  /// Blocks of memory, streams, events and graphs.
  std::int64_t gpu_objects = 0;
};

/// No other thread may be using the driver.
void watch(const Device& device);
Usage usage();
/// Fails the test if more is held now than `before`, apart from the heap's own slack.
void expect_flat_since(const Usage& before, std::int64_t host_slack = 1 << 18);

/// While it lives, one of the calls that can run out of memory does: the first if `spared` is 0.
class Shortage {
 public:
  explicit Shortage(int spared);
  Shortage(Shortage&&) = delete;
  ~Shortage();

  bool has_struck() const;
};

}  // namespace haliflow::test
