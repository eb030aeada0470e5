#include "tests/contract/subject.h"

#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "tests/stereo/support.h"
#include "tests/support/usage.h"

namespace haliflow::test {
namespace {

FlowSolver flow_solver(const std::string& method, const Device& device, int variant) {
  if (variant != Subject::kQuick) {
    return make_solver(method, kPresets[variant % 3], device);
  }
  if (method == "tvl1") {
    return TvL1(device, {.levels = 2, .warps = 1, .epsilon = 0.001, .iterations = 16});
  }
  if (method == "farneback") {
    return Farneback(device, {.reduced_levels = 1, .shortest_side = 4, .iterations = 1});
  }
  return Brox(device, {.levels = 2, .warps = 1, .inner_iterations = 1, .sweeps = 2});
}

CsbpOptions stereo_options(int variant) {
  if (variant == Subject::kQuick) {
    return {.disparities = 8, .iterations = 1, .levels = 2};
  }
  CsbpOptions options = stereo_preset(kPresets[variant % 3], 16 + 9 * variant);
  options.messages = variant % 2 == 0 ? MessageType::int16 : MessageType::float32;
  options.planes = 1 + variant % 8;
  return options;
}

BtvL1Options superres_options(int variant) {
  if (variant == Subject::kQuick) {
    return {.scale = 2,
            .iterations = 1,
            .radius = 1,
            .flow = FarnebackOptions{.reduced_levels = 0, .iterations = 1}};
  }
  BtvL1Options options = BtvL1Options::preset(kPresets[variant % 3]);
  options.scale = 2 + variant % 4;
  options.iterations = 5 + variant;
  options.alpha = 0.3 + 0.1 * (variant % 8);
  return options;
}

/// A map, a filter and a fold, each on the result of the one before.
struct ArrayChain {
  void enqueue(const ImageView& first, const ImageView& second, const MutableImageView& result,
               const Stream& /*own*/) {
    ops.absdiff(first, second, result);
    ops.gaussian_blur(result, result, sigma);
    ops.enqueue_norm(result, Norm::l2, norm);
    ops.convert(norm, result.crop(0, 0, 1, 1));
  }

  double sigma;
  Image norm;
  /// Last, since it waits for the work that uses `norm`.
  ArrayOps ops;
};

/// A wave across plus a wave down, which is far quicker to draw than a scene.
template <typename T>
Image waves(const ImageFormat& format, double shift, double middle, double height) {
  const int row_samples = format.width * channel_count(format.channels);
  const auto wave = [&](int at) {
    return height * (std::sin(0.31 * (at + shift)) + std::sin(0.83 * (at - shift))) / 4;
  };
  std::vector<double> across(row_samples);
  for (int i = 0; i < row_samples; ++i) {
    across[i] = wave(i);
  }
  Image image(format);
  for (int y = 0; y < format.height; ++y) {
    std::ranges::transform(across, &image.at<T>(0, y), [base = middle + wave(y)](double value) {
      return static_cast<T>(base + value);
    });
  }
  return image;
}

}  // namespace

Subject::Subject(std::string method, Device device, Stream stream, int variant)
    : method_(std::move(method)), device_(std::move(device)), stream_(std::move(stream)) {
  const auto drive = [&]<typename Solver>(Solver solver, const auto& call) {
    enqueue_ = [own = std::make_shared<Solver>(std::move(solver)), on = stream_,
                call](const auto&... images) { call(*own, images..., on); };
  };
  const auto enqueue_pair = [](auto& solver, const auto&... all) { solver.enqueue(all...); };
  if (method_ == "stereo") {
    drive(Csbp(device_, stereo_options(variant)), enqueue_pair);
  } else if (method_ == "superres") {
    scale_ = superres_options(variant).scale;
    drive(BtvL1(device_, superres_options(variant)),
          [](BtvL1& solver, const ImageView& first, const ImageView& second,
             const MutableImageView& result, const Stream& on) {
            solver.reset();
            solver.push(first, on);
            solver.push(second, on);
            solver.flush();
            solver.enqueue_pull(result, on);
          });
  } else if (method_ == "warp") {
    drive(Warper(device_), [](Warper& warper, const auto&... all) { warper.enqueue_warp(all...); });
  } else if (method_ == "mask") {
    drive(Warper(device_), [variant](Warper& warper, const auto&... all) {
      warper.enqueue_consistency_mask(all..., {.absolute = 3.0 + variant});
    });
  } else if (method_ == "arrays") {
    drive(ArrayChain{2.0 + variant, Image({1, 1, SampleType::f64}, device_.location()),
                     ArrayOps(device_, stream_)},
          enqueue_pair);
  } else {
    drive(flow_solver(method_, device_, variant), enqueue_pair);
  }
}

std::array<Image, 2> Subject::inputs(ImageFormat format, int scene) const {
  const auto input = [&](bool is_flow, double shift) {
    const Image image =
        is_flow ? waves<float>(flow_format(format.width, format.height), shift, 0, 3)
        : format.type == SampleType::u8 ? waves<std::uint8_t>(format, shift, 128, 120)
                                        : waves<std::uint16_t>(format, shift, 2048, 2000);
    return device_.location().is_host() ? image : Image(image, device_.location());
  };
  return {input(method_ == "mask", 5 * scene),
          input(method_ == "mask" || method_ == "warp", 5.5 * scene + 1.3)};
}

Image Subject::blank_result(const ImageView& first, int filler) const {
  ImageFormat format = flow_format(first.width() * scale_, first.height() * scale_);
  if (method_ == "superres" || method_ == "warp") {
    format = {format.width, format.height, first.type(), first.channels()};
  } else if (method_ == "stereo" || method_ == "arrays") {
    format.channels = Channels::grey;
  } else if (method_ == "mask") {
    format = {format.width, format.height};
  }
  const Image blank(format);
  std::memset(blank.data(), filler, blank.strides().row * blank.height());
  return device_.location().is_host() ? blank : Image(blank, device_.location());
}

Image Subject::compute(const std::array<Image, 2>& inputs, int filler) {
  const Image result = blank_result(inputs[0], filler);
  enqueue(inputs[0], inputs[1], result);
  Image on_host(result.format());
  copy(result, on_host, stream_);
  return on_host;
}

void SubjectTest::SetUp() {
  MethodTest::SetUp();
  if (!IsSkipped()) {
    watch(device());
  }
}

}  // namespace haliflow::test
