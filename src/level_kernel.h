#pragma once

#include "runtime/queue.h"

namespace haliflow {

/// Large tiles waste least on their halo, but on a small level they leave most of the device idle.
/// So a solver's main kernel has a twin that is tuned for those.
template <typename Kernel>
const Kernel& kernel_for_level(const runtime::Queue& queue, runtime::Size size, const Kernel& small,
                               const Kernel& large) {
  return size.width * size.height <= queue.variant(small).traits.most_pixels ? small : large;
}

}  // namespace haliflow
