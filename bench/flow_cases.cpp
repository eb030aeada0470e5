#include <algorithm>
#include <cmath>
#include <cstdint>
#include <variant>

#include "bench/cases.h"
#include "bench/measure.h"
#include "bench/opencv_peer.h"
#include "haliflow/haliflow.h"

namespace haliflow::bench {
namespace {

constexpr int kStreams = 16;
constexpr int kPairsPerStream = 4;

/// Whether the flow is finite, and brings the second image closer to the first.
bool explains(const Image& flow, const ImagePair& pair) {
  std::int64_t still = 0;
  std::int64_t moved = 0;
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      const float to_x = x + flow.at<float>(x, y, 0);
      const float to_y = y + flow.at<float>(x, y, 1);
      if (!std::isfinite(to_x + to_y)) {
        return false;
      }
      const auto nearest = [](float at, int side) {
        return static_cast<int>(std::clamp<long>(std::lround(at), 0, side - 1));
      };
      const int level = pair.first.at<std::uint8_t>(x, y);
      still += std::abs(level - pair.second.at<std::uint8_t>(x, y));
      moved += std::abs(level - pair.second.at<std::uint8_t>(nearest(to_x, flow.width()),
                                                             nearest(to_y, flow.height())));
    }
  }
  return moved < still;
}

struct Timed {
  Input input;
  FlowOptions options;
  /// Time for each pair with many in flight, not the time of one.
  bool streams = false;
  /// Whether OpenCV takes these options.
  bool has_peer = false;
};

/// A solver that shares nothing with the others.
struct Lane {
  FlowSolver solver;
  Stream stream;
  Image first;
  Image second;
};

Measurement measure(const Setting& setting, const Timed& timed) {
  const ImagePair& pair = setting.inputs.frames(timed.input);
  const Device& device = setting.device;
  const Image expected = make_flow_solver(device, timed.options).compute(pair.first, pair.second);
  if (!explains(expected, pair)) {
    throw Error("the flow does not match the images");
  }

  // The CPU finishes each call before it returns, so nothing is in flight there.
  const bool streams = timed.streams && !device.location().is_host();
  std::vector<Lane> lanes;
  while (lanes.size() < (streams ? kStreams : 1)) {
    lanes.push_back({make_flow_solver(device, timed.options), Stream(device),
                     Image(pair.first, device.location()), Image(pair.second, device.location())});
  }
  std::vector<Image> flows;
  while (flows.size() < (streams ? kStreams * kPairsPerStream : 1)) {
    flows.emplace_back(expected.format(), device.location());
  }
  const auto run = [&] {
    for (std::size_t i = 0; i < flows.size(); ++i) {
      Lane& lane = lanes[i % lanes.size()];
      lane.solver.enqueue(lane.first, lane.second, flows[i], lane.stream);
    }
    for (const Lane& lane : lanes) {
      lane.stream.synchronize(device);
    }
  };
  Measurement measured{
      checked_milliseconds(run, flows, expected) / static_cast<double>(flows.size()),
      per_pixel(lanes[0].solver.workspace_bytes(), expected)};
  if constexpr (kHasOpenCv) {
    const bool runs_peer = setting.runs_opencv && timed.has_peer;
    if (const auto* tvl1 = std::get_if<TvL1Options>(&timed.options); tvl1 && runs_peer) {
      measured.opencv_milliseconds = time_opencv(*tvl1, pair);
    }
    if (const auto* farneback = std::get_if<FarnebackOptions>(&timed.options);
        farneback && runs_peer) {
      measured.opencv_milliseconds = time_opencv(*farneback, pair);
    }
  }
  return measured;
}

}  // namespace

void add_flow_cases(std::vector<Case>& cases) {
  const std::vector<Input> inputs = {{"walk_340x256", "timing/walk_340x256", 340, 256},
                                     {"RubberWhale", "flow/RubberWhale", 584, 388},
                                     {"sintel_alley_1_2", "flow/sintel_alley_1_2", 1024, 436},
                                     {"street_1080p", "timing/street_1080p", 1920, 1080},
                                     {"street_4k", "timing/street_1080p", 3840, 2160}};
  TvL1Options fixed = TvL1Options::opencv();
  fixed.epsilon = 0;
  fixed.iterations = 48;

  FarnebackOptions classic = FarnebackOptions::opencv();
  classic.reduced_levels = 3;
  classic.window_size = 15;
  classic.iterations = 3;
  classic.poly_sigma = 1.2;
  FarnebackOptions wide = FarnebackOptions::opencv();
  wide.window_size = 151;
  BroxOptions denseflow = BroxOptions::opencv();
  denseflow.inner_iterations = 10;

  const auto add = [&](const std::string& method, const Input& input, const FlowOptions& options,
                       const std::string& like = {}) {
    const Timed timed{input, options, method.ends_with("_stream"), like.empty()};
    cases.push_back({method + "/" + input.name,
                     [timed](const Setting& setting) { return measure(setting, timed); },
                     like.empty() ? like : like + "/" + input.name});
  };
  for (const Input& input : inputs) {
    const auto add_presets = [&]<typename Options>(const std::string& method, const Options& best) {
      add(method, input, Options::opencv());
      add(method + "_default", input, best, method);
      add(method + "_fast", input, Options::fast(), method);
    };
    add_presets("tvl1", TvL1Options{});
    add("tvl1_fixed", input, fixed);
    add_presets("farneback", FarnebackOptions{});
    add("farneback_classic", input, classic);
    add("farneback_box151", input, wide);
    add_presets("brox", BroxOptions{});
  }
  add("tvl1_stream", inputs.front(), TvL1Options::opencv());
  add("farneback_stream", inputs.front(), FarnebackOptions::opencv());
  add("brox_denseflow_stream", inputs.front(), denseflow);
}

}  // namespace haliflow::bench
