#include <algorithm>
#include <cmath>
#include <cstdint>

#include "bench/cases.h"
#include "bench/measure.h"
#include "bench/opencv_peer.h"
#include "haliflow/haliflow.h"

namespace haliflow::bench {
namespace {

/// Whether the disparity brings the right image much closer to the left.
bool explains(const Image& disparity, const ImagePair& pair) {
  std::int64_t still = 0;
  std::int64_t moved = 0;
  for (int y = 0; y < disparity.height(); ++y) {
    for (int x = 0; x < disparity.width(); ++x) {
      const long match = std::clamp<long>(x - std::lround(disparity.at<float>(x, y)), 0, x);
      const int level = pair.first.at<std::uint8_t>(x, y);
      still += std::abs(level - pair.second.at<std::uint8_t>(x, y));
      moved += std::abs(level - pair.second.at<std::uint8_t>(static_cast<int>(match), y));
    }
  }
  return 3 * moved < 2 * still;
}

Measurement measure(const Setting& setting, const Input& input, const CsbpOptions& options) {
  const ImagePair& pair = setting.inputs.views(input, options.disparities);
  const Device& device = setting.device;
  Csbp matcher(device, options);
  const Image expected = Csbp(device, options).compute(pair.first, pair.second).disparity;
  if (!explains(expected, pair)) {
    throw Error("the disparity does not match the images");
  }
  const Stream stream(device);
  const Image left(pair.first, device.location());
  const Image right(pair.second, device.location());
  const Image disparity(expected.format(), device.location());
  const auto run = [&] {
    matcher.enqueue(left, right, disparity, stream);
    stream.synchronize(device);
  };
  Measurement measured{checked_milliseconds(run, {disparity}, expected),
                       per_pixel(matcher.workspace_bytes(), expected)};
  if constexpr (kHasOpenCv) {
    if (setting.runs_opencv && options.left_right_check) {
      measured.opencv_milliseconds = time_sgbm(pair, options.disparities);
    }
  }
  return measured;
}

struct StereoInput {
  Input input;
  int disparities;
  /// OpenCV's CUDA SGM, where it was recorded.
  double sgm_milliseconds = 0;
};

}  // namespace

void add_stereo_cases(std::vector<Case>& cases) {
  const std::vector<StereoInput> inputs = {
      {{"tsukuba", "stereo/tsukuba", 384, 288}, 16},
      {{"teddy", "stereo/teddy", 450, 375}, 60, 0.62},
      {{"motorcycle", "stereo/motorcycle", 741, 497}, 70, 1.0},
      {{"kitti_2015_000046", "stereo/kitti_2015_000046", 1242, 375}, 128, 1.34},
      {{"motorcycle_1080p", "stereo/motorcycle", 1920, 1080}, 256},
      {{"motorcycle_4k", "stereo/motorcycle", 3840, 2160}, 512}};
  CsbpOptions with_floats = CsbpOptions::opencv();
  with_floats.messages = MessageType::float32;

  for (const StereoInput& pair : inputs) {
    const auto add = [&](const std::string& method, CsbpOptions options) -> Case& {
      options.disparities = pair.disparities;
      return cases.emplace_back(Case{method + "/" + pair.input.name, [=](const Setting& setting) {
                                       return measure(setting, pair.input, options);
                                     }});
    };
    const std::string row = add("csbp", CsbpOptions::opencv()).name;
    add("csbp_float", with_floats).stand_in = row;
    add("csbp_fast", CsbpOptions::fast()).stand_in = row;
    Case& best = add("csbp_default", {});
    best.stand_in = row;
    if (pair.sgm_milliseconds > 0) {
      best.recorded = Target{pair.sgm_milliseconds, 1, 1};
    }
  }
}

}  // namespace haliflow::bench
