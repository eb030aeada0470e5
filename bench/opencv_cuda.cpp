// OpenCV's CUDA modules as a peer. Without them this is empty, so that linters can still read it.

#if HALIFLOW_HAS_OPENCV_CUDA

#include <map>
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudafilters.hpp>
#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cudaoptflow.hpp>
#include <opencv2/cudastereo.hpp>
#include <opencv2/cudawarping.hpp>

#include "bench/opencv_peers.h"

namespace haliflow::bench {
namespace {

namespace cuda = cv::cuda;
using Mats = std::vector<cuda::GpuMat>;
using ArrayFunction = std::function<void(const Mats& in, Mats& out)>;

Mats uploaded(const std::vector<cv::Mat>& images) {
  Mats mats(images.size());
  for (std::size_t i = 0; i < images.size(); ++i) {
    mats[i].upload(images[i]);
  }
  return mats;
}

/// In OpenCV's own memory, whose rows are aligned as its kernels expect.
cuda::GpuMat cloned(const ImageView& image) {
  return gpu_mat_of(image, image.channels()).clone();
}

class OpenCvCuda final : public Peer {
 public:
  std::string name() const override { return "OpenCV " CV_VERSION "'s CUDA modules"; }
  void wait() override { stream_.waitForCompletion(); }

  std::optional<PeerCall> solver_call(const Case& timed,
                                      const std::vector<Image>& images) override {
    if (timed.shape.is_unaligned) {
      return std::nullopt;
    }
    if (const auto* superres = std::get_if<BtvL1Options>(&timed.work)) {
      return superres_call(cv::superres::createSuperResolution_BTVL1_CUDA(), superres->scale,
                           uploaded(as_mats(images)));
    }
    if (const auto* stereo = std::get_if<CsbpOptions>(&timed.work)) {
      return stereo_call(*stereo, images);
    }
    return flow_call(std::get<FlowOptions>(timed.work), uploaded(as_grey(images)));
  }

  std::optional<PeerCall> array_call(const Case& timed, const std::vector<Arrays>& sets) override {
    const std::string& operation = timed.solver;
    // Most of its operations refuse some types, and tell only by throwing.
    try {
      const ArrayFunction function = array_function(operation, cloned(sets[0].in[0]).type());
      if (!function || timed.shape.is_unaligned) {
        return std::nullopt;
      }
      PeerCall call{operation, rotating(sets, cloned, function)};
      cuda::Stream::Null().waitForCompletion();
      call.enqueue();
      wait();
      return call;
    } catch (const cv::Exception& error) {
      if (error.code == cv::Error::GpuApiCallError) {
        throw;
      }
      return std::nullopt;
    }
  }

 private:
  PeerCall flow_call(const FlowOptions& options, Mats pair) {
    const auto call = [&](const char* name, const cv::Ptr<cuda::DenseOpticalFlow>& solver) {
      return pair_call(name, pair,
                       [solver, this](auto&... images) { solver->calc(images..., stream_); });
    };
    if (const auto* tvl1 = std::get_if<TvL1Options>(&options)) {
      return call("tvl1", cuda::OpticalFlowDual_TVL1::create(
                              tvl1->tau, tvl1->lambda, tvl1->theta, tvl1->levels, tvl1->warps,
                              tvl1->epsilon, tvl1->iterations, tvl1->scale_step, tvl1->gamma));
    }
    if (const auto* farneback = std::get_if<FarnebackOptions>(&options)) {
      return call("farneback", farneback_with<cuda::FarnebackOpticalFlow>(*farneback));
    }
    for (cuda::GpuMat& image : pair) {
      cuda::GpuMat floats;
      image.convertTo(floats, CV_32F, 1.0 / 255);
      image = floats;
    }
    const auto& brox = std::get<BroxOptions>(options);
    return call("brox",
                cuda::BroxOpticalFlow::create(brox.alpha, brox.gamma, brox.scale_step,
                                              brox.inner_iterations, brox.levels, brox.sweeps));
  }

  std::optional<PeerCall> stereo_call(const CsbpOptions& options,
                                      const std::vector<Image>& images) {
    const auto with = [this](const auto& solver) {
      return [solver, this](auto&... mats) { solver->compute(mats..., stream_); };
    };
    if (!options.left_right_check) {
      return pair_call(
          "csbp", uploaded(as_mats(images)),
          with(cuda::createStereoConstantSpaceBP(options.disparities, options.iterations,
                                                 options.levels, options.planes, CV_16S)));
    }
    for (const int disparities : {64, 128, 256}) {
      if (disparities >= options.disparities) {
        return pair_call("sgm", uploaded(as_grey(images)),
                         with(cuda::createStereoSGM(0, disparities)), kSixteenth);
      }
    }
    return std::nullopt;
  }

  ArrayFunction filter_function(const std::string& operation, int type) {
    const auto filter =
        operation == "laplacian3" ? cuda::createLaplacianFilter(type, type, 3)
        : operation == "gaussian_blur"
            ? cuda::createGaussianFilter(type, type, {13, 13}, 2, 2, cv::BORDER_REPLICATE)
        : operation == "box_filter"
            ? cuda::createBoxFilter(type, type, {13, 13}, {-1, -1}, cv::BORDER_REPLICATE)
            : nullptr;
    if (!filter) {
      return {};
    }
    return [filter, this](auto& in, auto& out) { filter->apply(in[0], out[0], stream_); };
  }

  ArrayFunction array_function(const std::string& operation, int type) {
    cuda::Stream& s = stream_;
    std::map<std::string, ArrayFunction> functions = {
        {"in_range",
         [&](auto& in, auto& out) {
           cuda::inRange(in[0], cv::Scalar::all(20), cv::Scalar::all(90), out[0], s);
         }},
        {"convert",
         [&](auto& in, auto& out) { in[0].convertTo(out[0], out[0].depth(), 0.5, 1, s); }},
        {"sum", [&](auto& in, auto& out) { cuda::calcSum(in[0], out[0], cv::noArray(), s); }},
        {"absolute_sum",
         [&](auto& in, auto& out) { cuda::calcAbsSum(in[0], out[0], cv::noArray(), s); }},
        {"squared_sum",
         [&](auto& in, auto& out) { cuda::calcSqrSum(in[0], out[0], cv::noArray(), s); }},
        {"count_non_zeros", [&](auto& in, auto& out) { cuda::countNonZero(in[0], out[0], s); }},
        {"min_max_loc",
         [&, places = cuda::GpuMat()](auto& in, auto& out) mutable {
           cuda::findMinMaxLoc(in[0], out[0], places, cv::noArray(), s);
         }},
        {"blend_linear",
         [&](auto& in, auto& out) { cuda::blendLinear(in[0], in[1], in[2], in[3], out[0], s); }},
        {"resize",
         [&](auto& in, auto& out) {
           cuda::resize(in[0], out[0], out[0].size(), 0, 0, cv::INTER_LINEAR, s);
         }},
        {"mul_spectrums",
         [&](auto& in, auto& out) { cuda::mulSpectrums(in[0], in[1], out[0], 0, false, s); }},
        {"split", [&](auto& in, auto& out) { cuda::split(in[0], out.data(), s); }},
        {"merge", [&](auto& in, auto& out) { cuda::merge(in, out[0], s); }}};
    const auto add_binary = [&](const std::string& name, auto function, double scalar = 3) {
      functions[name] = [=](auto& in, auto& out) { function(in[0], in[1], out[0]); };
      functions[name + "_scalar"] = [=](auto& in, auto& out) {
        function(in[0], cv::Scalar::all(scalar), out[0]);
      };
    };
    add_binary("add", [&](auto&&... images) { cuda::add(images..., cv::noArray(), -1, s); });
    add_binary("subtract",
               [&](auto&&... images) { cuda::subtract(images..., cv::noArray(), -1, s); });
    add_binary("multiply", [&](auto&&... images) { cuda::multiply(images..., 1, -1, s); });
    add_binary("absdiff", [&](auto&&... images) { cuda::absdiff(images..., s); });
    add_binary("min", [&](auto&&... images) { cuda::min(images..., s); });
    add_binary("max", [&](auto&&... images) { cuda::max(images..., s); });
    add_binary("compare", [&](auto&&... images) { cuda::compare(images..., cv::CMP_GT, s); }, 50);
    for (const auto& entry :
         {std::pair("l1", cv::NORM_L1), {"l2", cv::NORM_L2}, {"infinity", cv::NORM_INF}}) {
      const int norm = entry.second;
      functions[std::string("norm_") + entry.first] = [&, norm](auto& in, auto& out) {
        cuda::calcNorm(in[0], out[0], norm, cv::noArray(), s);
      };
      functions[std::string("distance_") + entry.first] = [&, norm](auto& in, auto& out) {
        cuda::calcNormDiff(in[0], in[1], out[0], norm, s);
      };
    }
    return functions.contains(operation) ? functions.at(operation)
                                         : filter_function(operation, type);
  }

  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<Peer> make_opencv_cuda_peer(int index) {
  if (cuda::getCudaEnabledDeviceCount() <= index) {
    return nullptr;
  }
  // As the baseline was recorded. It must come before any stream is made.
  cuda::setBufferPoolUsage(true);
  cuda::setDevice(index);
  return std::make_unique<OpenCvCuda>();
}

}  // namespace haliflow::bench

#endif
