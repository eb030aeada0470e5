#pragma once

#include "haliflow/tvl1.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

struct PrimalDual {
  /// With duals of zero.
  explicit PrimalDual(const Stack& start);

  /// Runs one warp's iterations, looking at the change after every eighth. Returns how many ran.
  int iterate(const Stack& terms, const TvL1Options& options);

  Stack primal;
  Stack dual_x;
  Stack dual_y;
};

/// The whole method. `seed` is empty, or u and v.
Stack tvl1(const Stack& images, const TvL1Options& options, const Stack& seed = {});

}  // namespace haliflow::reference
