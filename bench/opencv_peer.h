// The times of OpenCV's CPU modules, in milliseconds. They are defined only if kHasOpenCv.
#pragma once

#include "bench/array_calls.h"
#include "bench/inputs.h"
#include "haliflow/haliflow.h"

namespace haliflow::bench {

inline constexpr bool kHasOpenCv = HALIFLOW_HAS_OPENCV;

void set_opencv_threads(int threads);

/// With the same parameters, and without the median filter.
double time_opencv(const TvL1Options& options, const ImagePair& pair);
double time_opencv(const FarnebackOptions& options, const ImagePair& pair);
/// StereoSGBM, with the penalties that its manual suggests.
double time_sgbm(const ImagePair& pair, int disparities);

/// BTV-L1 with its defaults, for one frame with the window full. It takes so long that it runs
/// once.
double time_superres(const std::vector<Image>& clip, int scale);

/// The counterpart of an ArrayCall on these images, or nothing if there is none.
std::function<void()> opencv_call(const std::string& operation, const Arrays& arrays);

}  // namespace haliflow::bench
