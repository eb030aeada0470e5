#pragma once

#include <array>

#include "runtime/kernel_host.h"

namespace haliflow::runtime {

/// The threads across and down a block that should finish the image soonest.
/// Large tiles waste least on their halo, but a small image needs small ones to reach every
/// multiprocessor.
std::array<int, 2> best_tile_threads(const TileRequest& request, int multiprocessors);

}  // namespace haliflow::runtime
