// The settings of the normalised data term, which TV-L1 and Brox share.
#pragma once

namespace haliflow {

/// Only the full size needs it: the other levels were smoothed as they were reduced.
inline constexpr float kSmoothing = 0.18F;
/// Slopes far below 5 grey levels a pixel are mostly noise, and keep their small weight.
inline constexpr float kDamping = 0.2F;

}  // namespace haliflow
