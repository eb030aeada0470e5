// OpenCV's CPU and CUDA modules as peers, and what the two share.
#pragma once

#include <algorithm>
#include <iterator>
#include <opencv2/imgproc.hpp>
#include <opencv2/superres.hpp>
#include <opencv2/video/tracking.hpp>
#include <ranges>

#include "bench/peer.h"
#include "haliflow/opencv.h"

namespace haliflow::bench {

class OpenCvCpu final : public Peer {
 public:
  explicit OpenCvCpu(int threads) { cv::setNumThreads(threads); }

  std::string name() const override { return "OpenCV " CV_VERSION "'s CPU modules"; }
  std::optional<PeerCall> solver_call(const Case& timed, const std::vector<Image>& images) override;
  std::optional<PeerCall> array_call(const Case& timed, const std::vector<Arrays>& sets) override;
};

/// The order of the channels does not change a time.
inline cv::Mat as_mat(const ImageView& image) {
  return mat_of(image, image.channels());
}

inline std::vector<cv::Mat> as_mats(const std::vector<Image>& images) {
  return images | std::views::transform(as_mat) | std::ranges::to<std::vector>();
}

inline std::vector<cv::Mat> as_grey(const std::vector<Image>& images) {
  std::vector<cv::Mat> mats = as_mats(images);
  for (cv::Mat& mat : mats) {
    if (mat.channels() > 1) {
      cv::cvtColor(mat, mat, cv::COLOR_RGB2GRAY);
    }
  }
  return mats;
}

/// A function that gives `call` the inputs and the outputs of each set in turn, as matrices.
template <typename Matrix, typename Call>
std::function<void()> rotating(const std::vector<Arrays>& sets,
                               Matrix (*as_matrix)(const ImageView&), Call call) {
  std::vector<std::array<std::vector<Matrix>, 2>> matrices;
  for (const Arrays& set : sets) {
    auto& [in, out] = matrices.emplace_back();
    std::ranges::transform(set.in, std::back_inserter(in), as_matrix);
    std::ranges::transform(set.out, std::back_inserter(out), as_matrix);
  }
  return [=, calls = std::size_t{0}]() mutable {
    auto& [in, out] = matrices[calls++ % matrices.size()];
    call(in, out);
  };
}

template <typename Solver>
cv::Ptr<Solver> farneback_with(const FarnebackOptions& options) {
  return Solver::create(options.reduced_levels, options.scale_step, options.fast_pyramids,
                        options.window_size, options.iterations, options.poly_radius,
                        options.poly_sigma,
                        options.window == Window::gaussian ? cv::OPTFLOW_FARNEBACK_GAUSSIAN : 0);
}

/// The unit of the semi-global matchers' disparities.
inline constexpr double kSixteenth = 1.0 / 16;

/// Runs `solve(first, second, result)`, whose result is in steps of `unit` pixels.
template <typename Matrix, typename Solve>
PeerCall pair_call(const std::string& name, const std::vector<Matrix>& pair, const Solve& solve,
                   double unit = 1) {
  const auto result = std::make_shared<Matrix>();
  return {name, [=] { solve(pair[0], pair[1], *result); },
          [=] {
            cv::Mat floats;
            cv::Mat(*result).convertTo(floats, CV_32F, unit);
            if (floats.channels() == 1) {
              // Such a disparity is invalid.
              floats.setTo(NAN, floats < 0);
            }
            return Image(view_of(floats), Location::host());
          }};
}

/// BTV-L1 with its defaults: a call gives one result on the host, with the window full.
template <typename Matrix>
PeerCall superres_call(const cv::Ptr<cv::superres::SuperResolution>& solver, int scale,
                       const std::vector<Matrix>& clip) {
  struct Frames : cv::superres::FrameSource {
    void nextFrame(cv::OutputArray frame) override {
      clip[there_and_back(time++, clip.size())].copyTo(frame);
    }
    void reset() override { time = 0; }

    std::vector<Matrix> clip;
    int time = 0;
  };
  const auto frames = cv::makePtr<Frames>();
  frames->clip = clip;
  solver->setScale(scale);
  solver->setInput(frames);
  auto next = [solver, result = cv::Mat()]() mutable { solver->nextFrame(result); };
  // The first call fills the window, and computes the results of its first half.
  const int iterations = solver->getIterations();
  solver->setIterations(1);
  next();
  solver->setIterations(iterations);
  return {"btvl1", next};
}

}  // namespace haliflow::bench
