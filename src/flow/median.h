#pragma once

#include "kernels/weighted_median.h"
#include "kernels/weighted_median_illumination.h"
#include "runtime/queue.h"
#include "src/ping_pong.h"

namespace haliflow {

/// See generators/flow/weighted_median.cpp. A spacing of 0 does nothing.
inline void filter_median(runtime::Queue& queue, PingPong& flow, const runtime::Planes& terms,
                          const runtime::Planes& first_image, int spacing) {
  if (spacing > 0) {
    const auto [rough, filtered] = flow.turn();
    queue.launch(
        rough.count == 3 ? kernels::weighted_median_illumination : kernels::weighted_median, rough,
        terms, first_image, rough.size.width, spacing, filtered);
  }
}

}  // namespace haliflow
