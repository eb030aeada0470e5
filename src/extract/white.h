// The value of white in 16-bit and float frames that are written as 8 bits.
#pragma once

#include <map>

#include "haliflow/frames.h"

namespace haliflow::extract {

/// As the solvers find it, so without alpha. The frame is on the host.
double white_of(const ImageView& frame);

/// The largest among a clip's frames of each type, as far as the clip can be read.
std::map<SampleType, double> whites_of(FrameReader clip);

}  // namespace haliflow::extract
