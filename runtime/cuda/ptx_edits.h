// What Halide has no way to write in a module's PTX, and the loader therefore adds.
#pragma once

#include <string>

namespace haliflow::runtime {

/// From this compute capability, a GPU can set up a kernel while the one before it on the stream is
/// ending, if the kernel then waits for that one's writes. It saves an H100 1.6 us a launch, or
/// 0.4 us in a graph.
inline constexpr int kEarlyStartCapability = 9;

/// With that wait at the start of each kernel.
std::string with_early_start(std::string ptx);

/// Exchanges are always with global memory. Unless they say so, each waits for the one before.
std::string with_global_exchanges(std::string ptx);

}  // namespace haliflow::runtime
