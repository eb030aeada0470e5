#include "bench/cases.h"

namespace haliflow::bench {
namespace {

/// The case of a preset is compared with the baseline's row for OpenCV's parameters.
Case real_case(const Preset& preset, const Input& input) {
  Case real = preset_case(preset, input.name, {input.width, input.height});
  real.stand_in = preset.solver + "/" + input.name;
  return real;
}

void add_flow(std::vector<Case>& cases) {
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

  const auto add = [&](const Preset& preset, const Input& input) {
    Case& added = cases.emplace_back(real_case(preset, input));
    added.images = [input](Inputs& all) { return all.frames(input); };
    added.is_queued = preset.solver.ends_with("_stream");
  };
  for (const Input& input : inputs) {
    for (const Preset& preset : presets()) {
      if (std::holds_alternative<FlowOptions>(preset.options)) {
        add(preset, input);
      }
    }
    add({"tvl1_fixed", "opencv", fixed}, input);
    add({"farneback_classic", "opencv", classic}, input);
    add({"farneback_box151", "opencv", wide}, input);
  }
  add({"tvl1_stream", "opencv", TvL1Options::opencv()}, inputs.front());
  add({"farneback_stream", "opencv", FarnebackOptions::opencv()}, inputs.front());
  add({"brox_denseflow_stream", "opencv", denseflow}, inputs.front());
}

void add_stereo(std::vector<Case>& cases) {
  struct StereoInput {
    Input input;
    int disparities;
  };
  const std::vector<StereoInput> inputs = {
      {{"tsukuba", "stereo/tsukuba", 384, 288}, 16},
      {{"teddy", "stereo/teddy", 450, 375}, 60},
      {{"motorcycle", "stereo/motorcycle", 741, 497}, 70},
      {{"kitti_2015_000046", "stereo/kitti_2015_000046", 1242, 375}, 128},
      {{"motorcycle_1080p", "stereo/motorcycle", 1920, 1080}, 256},
      {{"motorcycle_4k", "stereo/motorcycle", 3840, 2160}, 512}};
  CsbpOptions with_floats = CsbpOptions::opencv();
  with_floats.messages = MessageType::float32;
  std::vector<Preset> matchers = presets();
  matchers.push_back({"csbp", "float", with_floats});

  for (const StereoInput& pair : inputs) {
    for (Preset& preset : matchers) {
      if (auto* options = std::get_if<CsbpOptions>(&preset.options)) {
        options->disparities = pair.disparities;
        Case& added = cases.emplace_back(real_case(preset, pair.input));
        added.images = [pair](Inputs& all) { return all.views(pair.input, pair.disparities); };
        if (const auto sgm = recorded_sgm(pair.input.name); sgm && preset.name == "default") {
          added.recorded = Target{sgm->peer, sgm->milliseconds, 1, 1};
        }
      }
    }
  }
}

void add_superres(std::vector<Case>& cases) {
  const std::vector<std::pair<Input, int>> clips = {
      {{"calendar", "superres/calendar/low", 180, 144}, 4},
      {{"walk_480x270_x4", "superres/walk/low", 480, 270}, 4},
      {{"walk_960x540_x2", "superres/walk/low", 960, 540}, 2}};
  for (const auto& [input, scale] : clips) {
    for (Preset& preset : presets()) {
      if (auto* options = std::get_if<BtvL1Options>(&preset.options)) {
        options->scale = scale;
        Case& added = cases.emplace_back(real_case(preset, input));
        added.shape = {input.width * scale, input.height * scale};
        added.images = [clip = input](Inputs& all) { return all.clip(clip); };
      }
    }
  }
}

void add_arrays(std::vector<Case>& cases) {
  const std::vector<std::pair<std::string, Shape>> shapes = {{"64x64", {64, 64}},
                                                             {"vga", {640, 480}},
                                                             {"4k", {3840, 2160}},
                                                             {"unaligned", {3840, 2160, true}}};
  for (const auto& [name, shape] : shapes) {
    for (const ArrayCall& call : standard_array_calls()) {
      cases.push_back(array_case(call, name, shape));
    }
  }
}

}  // namespace

std::optional<Target> recorded_sgm(const std::string& input) {
  const std::map<std::string, double> times = {
      {"teddy", 0.62}, {"motorcycle", 1.0}, {"kitti_2015_000046", 1.34}};
  return times.contains(input) ? std::optional(Target{"sgm", times.at(input)}) : std::nullopt;
}

std::vector<Case> standard_cases() {
  std::vector<Case> cases;
  add_flow(cases);
  add_stereo(cases);
  add_superres(cases);
  add_arrays(cases);
  return cases;
}

}  // namespace haliflow::bench
