#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <utility>

#include "haliflow/device.h"
#include "runtime/stand_in.h"

namespace haliflow::test {

/// Calls `check` twice, with each twin of src/level_kernel.h serving levels of every size. Each
/// call must use a queue of its own, since a queue keeps its graphs.
template <typename Kernel>
void with_each_twin(const Device& device, const Kernel& small, const Kernel& large,
                    const std::function<void()>& check) {
  for (const auto& [kernel, other] : {std::pair(&small, &large), std::pair(&large, &small)}) {
    const auto& twin = device.location().is_host() ? kernel->cpu : kernel->cuda;
    const runtime::StandIn stand_in(other->cpu.row, reinterpret_cast<void (*)()>(twin.run),
                                    twin.traits.fused_steps, twin.traits.max_registers);
    SCOPED_TRACE(twin.name);
    check();
  }
}

}  // namespace haliflow::test
