#pragma once

#include <optional>

#include "bench/cases.h"
#include "bench/inputs.h"

namespace haliflow::bench {

/// The time of OpenCV's CPU version with the same parameters, if it has one. TV-L1's median filter
/// is off.
std::optional<double> time_opencv(const MethodOptions& options, const ImagePair& pair, int threads);

}  // namespace haliflow::bench
