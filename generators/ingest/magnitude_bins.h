#pragma once

namespace haliflow {

/// Bin b counts the pixels whose magnitude is at most 2^(b - kBinOfOne), and over half of that.
/// Bin 0 counts those that are zero or not finite.
inline constexpr int kMagnitudeBins = 256;
inline constexpr int kBinOfOne = 127;

}  // namespace haliflow
