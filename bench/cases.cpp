#include "bench/cases.h"

namespace haliflow::bench {

std::vector<Case> all_cases() {
  const std::vector<Input> inputs = {{"walk_340x256", "timing/walk_340x256", 340, 256},
                                     {"RubberWhale", "flow/RubberWhale", 584, 388},
                                     {"sintel_alley_1_2", "flow/sintel_alley_1_2", 1024, 436},
                                     {"street_1080p", "timing/street_1080p", 1920, 1080},
                                     {"street_4k", "timing/street_1080p", 3840, 2160}};
  TvL1Options fixed = TvL1Options::opencv();
  fixed.epsilon = 0;
  fixed.iterations = 48;

  std::vector<Case> cases;
  for (const Input& input : inputs) {
    const std::string own = "tvl1/" + input.name;
    cases.push_back({own, input, TvL1Options::opencv()});
    cases.push_back({"tvl1_fixed/" + input.name, input, fixed});
    cases.push_back({"tvl1_default/" + input.name, input, {}, false, own});
    cases.push_back({"tvl1_fast/" + input.name, input, TvL1Options::fast(), false, own});
  }
  cases.push_back({"tvl1_stream/" + inputs[0].name, inputs[0], TvL1Options::opencv(), true});
  return cases;
}

}  // namespace haliflow::bench
