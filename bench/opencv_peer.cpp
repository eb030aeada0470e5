#include "bench/opencv_peer.h"

#include <opencv2/core.hpp>
#include <opencv2/optflow.hpp>
#include <opencv2/video/tracking.hpp>

#include "bench/timing.h"

namespace haliflow::bench {
namespace {

using Peer = cv::Ptr<cv::DenseOpticalFlow>;

Peer make_peer(const TvL1Options& options) {
  constexpr int kOuterIterations = 1;
  constexpr int kNoMedian = 1;
  return cv::optflow::DualTVL1OpticalFlow::create(
      options.tau, options.lambda, options.theta, options.levels, options.warps, options.epsilon,
      options.iterations, kOuterIterations, options.scale_step, options.gamma, kNoMedian);
}

Peer make_peer(const FarnebackOptions& options) {
  return cv::FarnebackOpticalFlow::create(
      options.reduced_levels, options.scale_step, options.fast_pyramids, options.window_size,
      options.iterations, options.poly_radius, options.poly_sigma,
      options.window == Window::gaussian ? cv::OPTFLOW_FARNEBACK_GAUSSIAN : 0);
}

Peer make_peer(const BroxOptions& /*options*/) {
  return nullptr;
}

}  // namespace

std::optional<double> time_opencv(const MethodOptions& options, const ImagePair& pair,
                                  int threads) {
  const Peer peer = std::visit([](const auto& chosen) { return make_peer(chosen); }, options);
  if (!peer) {
    return std::nullopt;
  }
  cv::setNumThreads(threads);
  const auto as_mat = [](const Image& image) {
    return cv::Mat(image.height(), image.width(), CV_8U, image.data());
  };
  cv::Mat flow;
  return median_milliseconds([&] { peer->calc(as_mat(pair.first), as_mat(pair.second), flow); });
}

}  // namespace haliflow::bench
