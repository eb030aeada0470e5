#include "bench/opencv_peer.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/core.hpp>
#include <opencv2/optflow.hpp>
#include <opencv2/superres.hpp>
#include <opencv2/video/tracking.hpp>

#include "bench/opencv_mat.h"
#include "bench/timing.h"

namespace haliflow::bench {
namespace {

double time_flow(cv::DenseOpticalFlow& peer, const ImagePair& pair) {
  cv::Mat flow;
  return median_milliseconds([&] { peer.calc(as_mat(pair.first), as_mat(pair.second), flow); });
}

class Frames : public cv::superres::FrameSource {
 public:
  explicit Frames(const std::vector<Image>& clip) : clip_(clip) {}
  void nextFrame(cv::OutputArray frame) override { as_mat(clip_.at(next_++)).copyTo(frame); }
  void reset() override { next_ = 0; }

 private:
  const std::vector<Image>& clip_;
  std::size_t next_ = 0;
};

}  // namespace

void set_opencv_threads(int threads) {
  cv::setNumThreads(threads);
}

double time_opencv(const TvL1Options& options, const ImagePair& pair) {
  constexpr int kOuterIterations = 1;
  constexpr int kNoMedian = 1;
  return time_flow(*cv::optflow::DualTVL1OpticalFlow::create(
                       options.tau, options.lambda, options.theta, options.levels, options.warps,
                       options.epsilon, options.iterations, kOuterIterations, options.scale_step,
                       options.gamma, kNoMedian),
                   pair);
}

double time_opencv(const FarnebackOptions& options, const ImagePair& pair) {
  return time_flow(
      *cv::FarnebackOpticalFlow::create(
          options.reduced_levels, options.scale_step, options.fast_pyramids, options.window_size,
          options.iterations, options.poly_radius, options.poly_sigma,
          options.window == Window::gaussian ? cv::OPTFLOW_FARNEBACK_GAUSSIAN : 0),
      pair);
}

double time_sgbm(const ImagePair& pair, int disparities) {
  constexpr int kBlock = 3;
  constexpr int kSamples = 3 * kBlock * kBlock;
  const auto peer =
      cv::StereoSGBM::create(0, (disparities + 15) / 16 * 16, kBlock, 8 * kSamples, 32 * kSamples);
  cv::Mat disparity;
  return median_milliseconds(
      [&] { peer->compute(as_mat(pair.first), as_mat(pair.second), disparity); });
}

double time_superres(const std::vector<Image>& clip, int scale) {
  const auto peer = cv::superres::createSuperResolution_BTVL1();
  const int iterations = peer->getIterations();
  peer->setScale(scale);
  peer->setInput(cv::makePtr<Frames>(clip));
  cv::Mat result;
  // The first call fills the window, and computes the results of its first half.
  peer->setIterations(1);
  peer->nextFrame(result);
  peer->setIterations(iterations);
  return milliseconds_of([&] { peer->nextFrame(result); });
}

}  // namespace haliflow::bench
