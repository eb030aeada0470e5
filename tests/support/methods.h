#pragma once

#include <array>
#include <string>
#include <tuple>

#include "haliflow/haliflow.h"
#include "tests/support/devices.h"

namespace haliflow::test {

inline constexpr std::array kMethods = {"tvl1", "farneback", "brox"};
inline constexpr std::array kPresets = {"default", "opencv", "fast"};

inline FlowSolver make_solver(const std::string& method, const std::string& preset,
                              const Device& device, bool one_level = false) {
  const auto options = [&]<typename Options>(int Options::*levels, int just_one) {
    Options chosen = Options::preset(preset);
    chosen.*levels = one_level ? just_one : chosen.*levels;
    return chosen;
  };
  if (method == "tvl1") {
    return TvL1(device, options(&TvL1Options::levels, 1));
  }
  if (method == "farneback") {
    return Farneback(device, options(&FarnebackOptions::reduced_levels, 0));
  }
  return Brox(device, options(&BroxOptions::levels, 1));
}

/// A fixture whose tests run for each flow method, on each device.
class MethodTest : public OnDevice,
                   public testing::WithParamInterface<std::tuple<const char*, const char*>> {
 protected:
  void SetUp() override { open_or_skip(std::get<1>(GetParam())); }

  static std::string method() { return std::get<0>(GetParam()); }
  FlowSolver make(const std::string& preset = "default") const {
    return make_solver(method(), preset, device());
  }
};

}  // namespace haliflow::test

#define RUN_FOR_EACH_METHOD_ON(suite, ...)                                                  \
  INSTANTIATE_TEST_SUITE_P(                                                                 \
      , suite, testing::Combine(testing::ValuesIn(kMethods), testing::Values(__VA_ARGS__)), \
      [](const auto& names) {                                                               \
        return std::string(std::get<0>(names.param)) + "_" + std::get<1>(names.param);      \
      })
#define RUN_FOR_EACH_METHOD(suite) RUN_FOR_EACH_METHOD_ON(suite, "cpu", "cuda")
