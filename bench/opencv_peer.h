#pragma once

#include "bench/inputs.h"
#include "haliflow/tvl1.h"

namespace haliflow::bench {

/// The time of OpenCV's CPU TV-L1 with the same parameters and its median filter off.
double time_opencv(const TvL1Options& options, const ImagePair& pair, int threads);

}  // namespace haliflow::bench
