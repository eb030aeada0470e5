#include "bench/cases.h"

namespace haliflow::bench {

FlowSolver make_solver(const Device& device, const MethodOptions& options) {
  if (const auto* tvl1 = std::get_if<TvL1Options>(&options)) {
    return TvL1(device, *tvl1);
  }
  if (const auto* farneback = std::get_if<FarnebackOptions>(&options)) {
    return Farneback(device, *farneback);
  }
  return Brox(device, std::get<BroxOptions>(options));
}

std::vector<Case> all_cases() {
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

  std::vector<Case> cases;
  for (const Input& input : inputs) {
    const std::string suffix = "/" + input.name;
    const auto add_presets = [&]<typename Options>(const std::string& method, const Options& best) {
      const auto name = [&](const char* preset) {
        return std::string(method).append(preset).append(suffix);
      };
      cases.push_back({name(""), input, Options::opencv()});
      cases.push_back({name("_default"), input, best, false, name("")});
      cases.push_back({name("_fast"), input, Options::fast(), false, name("")});
    };
    add_presets("tvl1", TvL1Options{});
    cases.push_back({"tvl1_fixed" + suffix, input, fixed});
    add_presets("farneback", FarnebackOptions{});
    cases.push_back({"farneback_classic" + suffix, input, classic});
    cases.push_back({"farneback_box151" + suffix, input, wide});
    add_presets("brox", BroxOptions{});
  }
  const Input& small = inputs.front();
  cases.push_back({"tvl1_stream/" + small.name, small, TvL1Options::opencv(), true});
  cases.push_back({"farneback_stream/" + small.name, small, FarnebackOptions::opencv(), true});
  cases.push_back({"brox_denseflow_stream/" + small.name, small, denseflow, true});
  return cases;
}

}  // namespace haliflow::bench
