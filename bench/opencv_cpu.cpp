#include <opencv2/calib3d.hpp>
#include <opencv2/optflow.hpp>
#include <opencv2/video/tracking.hpp>

#include "bench/opencv_peers.h"

namespace haliflow::bench {
namespace {

using Mats = std::vector<cv::Mat>;

PeerCall flow_call(const std::string& name, const cv::Ptr<cv::DenseOpticalFlow>& solver,
                   const Mats& pair) {
  return pair_call(name, pair, [=](auto&... images) { solver->calc(images...); });
}

/// With the same parameters, and without the median filter.
PeerCall tvl1_call(const TvL1Options& options, const Mats& pair) {
  constexpr int kOuterIterations = 1;
  constexpr int kNoMedian = 1;
  return flow_call("tvl1",
                   cv::optflow::DualTVL1OpticalFlow::create(
                       options.tau, options.lambda, options.theta, options.levels, options.warps,
                       options.epsilon, options.iterations, kOuterIterations, options.scale_step,
                       options.gamma, kNoMedian),
                   pair);
}

/// With the penalties that its manual suggests.
PeerCall sgbm_call(int disparities, const Mats& pair) {
  constexpr int kBlock = 3;
  constexpr int kSamples = 3 * kBlock * kBlock;
  const auto solver =
      cv::StereoSGBM::create(0, (disparities + 15) / 16 * 16, kBlock, 8 * kSamples, 32 * kSamples);
  return pair_call("sgbm", pair, [=](auto&... images) { solver->compute(images...); }, kSixteenth);
}

}  // namespace

std::optional<PeerCall> OpenCvCpu::solver_call(const Case& timed,
                                               const std::vector<Image>& images) {
  const Mats mats = as_mats(images);
  if (const auto* superres = std::get_if<BtvL1Options>(&timed.work)) {
    PeerCall call =
        superres_call(cv::superres::createSuperResolution_BTVL1(), superres->scale, mats);
    call.is_slow = true;
    return call;
  }
  if (const auto* stereo = std::get_if<CsbpOptions>(&timed.work)) {
    // SGBM needs more columns than disparities.
    const bool fits = timed.shape.width > stereo->disparities + 16;
    return stereo->left_right_check && fits ? std::optional(sgbm_call(stereo->disparities, mats))
                                            : std::nullopt;
  }
  const auto& flow = std::get<FlowOptions>(timed.work);
  if (const auto* tvl1 = std::get_if<TvL1Options>(&flow)) {
    return tvl1_call(*tvl1, as_grey(images));
  }
  if (const auto* farneback = std::get_if<FarnebackOptions>(&flow)) {
    return flow_call("farneback", farneback_with<cv::FarnebackOpticalFlow>(*farneback),
                     as_grey(images));
  }
  return std::nullopt;
}

std::unique_ptr<Peer> make_opencv_cpu_peer(int threads) {
  return std::make_unique<OpenCvCpu>(threads);
}

}  // namespace haliflow::bench
