#pragma once

#include "haliflow/tvl1.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

/// Both give the slope along x, the slope along y and the offset.
Stack linearize_brightness(const Stack& images, const Stack& flow);
Stack linearize_texture(const Stack& images, const Stack& flow);

Stack weighted_median(const Stack& primal, const Stack& terms, const Plane& image, int spacing);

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
