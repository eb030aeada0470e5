#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "bench/cases.h"
#include "bench/measure.h"
#include "bench/opencv_peer.h"
#include "bench/timing.h"
#include "haliflow/haliflow.h"

namespace haliflow::bench {
namespace {

/// Whether the camera would make about this frame of the result.
bool explains(const Image& result, const Image& frame, int scale) {
  const Image recorded = scenes::averaged(result, scale);
  const std::int64_t samples = frame.strides().row * frame.height();
  std::int64_t difference = 0;
  for (std::int64_t i = 0; i < samples; ++i) {
    difference += std::abs(static_cast<std::uint8_t*>(recorded.data())[i] -
                           static_cast<std::uint8_t*>(frame.data())[i]);
  }
  return difference < 3 * samples;
}

/// The time from a frame on the device to a result on the host, with the window full.
Measurement measure(const Setting& setting, const Input& input, const BtvL1Options& options,
                    bool has_peer) {
  const std::vector<Image>& clip = setting.inputs.clip(input);
  const Device& device = setting.device;
  std::vector<Image> on_device;
  on_device.reserve(clip.size());
  for (const Image& frame : clip) {
    on_device.emplace_back(frame, device.location());
  }
  // The clip plays forwards and backwards.
  const auto frame_at = [last = static_cast<int>(clip.size()) - 1](int time) {
    return last - std::abs(time % (2 * last) - last);
  };

  BtvL1 solver(device, options);
  const Stream stream(device);
  const Image result(
      {input.width * options.scale, input.height * options.scale, SampleType::u8, Channels::rgb});
  int time = 0;
  const auto run = [&] {
    solver.push(on_device[frame_at(time++)], stream);
    if (solver.ready() > 0) {
      solver.enqueue_pull(result, stream);
    }
    stream.synchronize(device);
  };
  while (time < 2 * options.radius) {
    run();
  }
  const auto spoil = [&] { std::memset(result.data(), 0, result.strides().row * result.height()); };
  const auto check = [&] {
    if (!explains(result, clip[frame_at(time - 1 - options.radius)], options.scale)) {
      throw Error("the result does not match its frame");
    }
  };
  Measurement measured{median_milliseconds(run, spoil, check),
                       per_pixel(solver.workspace_bytes(), result)};
  if constexpr (kHasOpenCv) {
    if (setting.runs_opencv && has_peer) {
      measured.opencv_milliseconds = time_superres(clip, options.scale);
    }
  }
  return measured;
}

}  // namespace

void add_superres_cases(std::vector<Case>& cases) {
  const std::vector<std::pair<Input, int>> clips = {
      {{"calendar", "superres/calendar/low", 180, 144}, 4},
      {{"walk_480x270_x4", "superres/walk/low", 480, 270}, 4},
      {{"walk_960x540_x2", "superres/walk/low", 960, 540}, 2}};
  for (const auto& clip : clips) {
    const std::string row = "btvl1/" + clip.first.name;
    const auto add = [&](const std::string& method, BtvL1Options options) {
      const bool is_opencvs = method == "btvl1";
      options.scale = clip.second;
      cases.push_back({method + "/" + clip.first.name,
                       [=](const Setting& setting) {
                         return measure(setting, clip.first, options, is_opencvs);
                       },
                       is_opencvs ? "" : row});
    };
    add("btvl1", BtvL1Options::opencv());
    add("btvl1_default", {});
    add("btvl1_fast", BtvL1Options::fast());
  }
}

}  // namespace haliflow::bench
