#include "bench/opencv_peer.h"

#include <opencv2/core.hpp>
#include <opencv2/optflow.hpp>

#include "bench/timing.h"

namespace haliflow::bench {

double time_opencv(const TvL1Options& options, const ImagePair& pair, int threads) {
  cv::setNumThreads(threads);
  constexpr int kOuterIterations = 1;
  constexpr int kNoMedian = 1;
  const auto solver = cv::optflow::DualTVL1OpticalFlow::create(
      options.tau, options.lambda, options.theta, options.levels, options.warps, options.epsilon,
      options.iterations, kOuterIterations, options.scale_step, options.gamma, kNoMedian);
  const auto as_mat = [](const Image& image) {
    return cv::Mat(image.height(), image.width(), CV_8U, image.data());
  };
  cv::Mat flow;
  return median_milliseconds([&] { solver->calc(as_mat(pair.first), as_mat(pair.second), flow); });
}

}  // namespace haliflow::bench
