#include "bench/measure.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "bench/timing.h"
#include "haliflow/error.h"

namespace haliflow::bench {
namespace {

constexpr int kStreams = 16;
constexpr int kPairsPerStream = 4;

std::size_t bytes_of(const Image& image) {
  return image.strides().row * image.height();
}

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

/// A solver that shares nothing with the others.
struct Lane {
  FlowSolver solver;
  Stream stream;
  Image first;
  Image second;
  std::vector<Image> flows;
};

}  // namespace

Measurement measure(const Case& timed, const ImagePair& pair, const Device& device) {
  const Image expected = make_solver(device, timed.options).compute(pair.first, pair.second);
  if (!explains(expected, pair)) {
    throw Error(timed.name + ": the flow does not match the images");
  }

  // The CPU finishes each call before it returns, so nothing is in flight there.
  const bool streams = timed.streams && !device.location().is_host();
  const int pairs_per_lane = streams ? kPairsPerStream : 1;
  std::vector<Lane> lanes;
  for (int i = 0; i < (streams ? kStreams : 1); ++i) {
    lanes.push_back({make_solver(device, timed.options),
                     Stream(device),
                     Image(pair.first, device.location()),
                     Image(pair.second, device.location()),
                     {}});
    for (int k = 0; k < pairs_per_lane; ++k) {
      lanes.back().flows.emplace_back(expected.format(), device.location());
    }
  }
  const auto for_each_flow = [&](const auto& visit) {
    for (int k = 0; k < pairs_per_lane; ++k) {
      for (Lane& lane : lanes) {
        visit(lane, lane.flows[k]);
      }
    }
  };

  const Image poison(expected.format());
  std::memset(poison.data(), 0xff, bytes_of(poison));
  const Image result(expected.format());
  const auto run = [&] {
    for_each_flow([](Lane& lane, const Image& flow) {
      lane.solver.enqueue(lane.first, lane.second, flow, lane.stream);
    });
    for (const Lane& lane : lanes) {
      lane.stream.synchronize(device);
    }
  };
  const auto spoil = [&] { for_each_flow([&](Lane&, const Image& flow) { copy(poison, flow); }); };
  const auto check = [&] {
    for_each_flow([&](Lane&, const Image& flow) {
      copy(flow, result);
      if (std::memcmp(result.data(), expected.data(), bytes_of(result)) != 0) {
        throw Error(timed.name + ": the flow differs between runs");
      }
    });
  };
  return {
      median_milliseconds(run, spoil, check) / static_cast<double>(lanes.size() * pairs_per_lane),
      static_cast<double>(lanes[0].solver.workspace_bytes()) / expected.width() /
          expected.height()};
}

}  // namespace haliflow::bench
