#pragma once

#include "schedules/schedule.h"

namespace haliflow::array {

/// Keeps ptxas from fusing a strict product with the sum that uses it, which Halide allows.
void keep_products_exact(Schedule& schedule);

}  // namespace haliflow::array
