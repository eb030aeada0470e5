#pragma once

#include <vector>

#include "haliflow/btvl1.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

/// One frame's samples of one channel, over the base frame's pixels.
struct Samples {
  Plane values;
  /// Of a sample's corner from that of its cell, in cells. The cells of an estimate start half of
  /// one, rounded down to whole pixels, before the picture.
  Plane offset_x;
  Plane offset_y;
  Plane weights;
};

/// The values of a frame's samples, less their local mean difference to the base frame.
Plane match_brightness(const Samples& frame, const Plane& base, int scale);

/// The estimate, with that margin, from the base frame's samples and then the other frames'.
Plane reconstruct(const std::vector<Samples>& frames, double noise, const BtvL1Options& options);

}  // namespace haliflow::reference
