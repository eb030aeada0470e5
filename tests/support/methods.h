#pragma once

#include <array>
#include <string>
#include <tuple>

#include "haliflow/haliflow.h"
#include "tests/support/devices.h"

namespace haliflow::test {

inline constexpr std::array kMethods = {"tvl1", "farneback", "brox"};
inline constexpr std::array kPresets = {"default", "opencv", "fast"};

/// What is taken from a preset.
enum class Cut { nothing, to_one_level, to_one_iteration };

inline FlowSolver make_solver(const std::string& method, const std::string& preset,
                              const Device& device, Cut cut = Cut::nothing) {
  const auto options = [&]<typename Options>(int Options::* levels, int just_one, auto... loops) {
    Options chosen = Options::preset(preset);
    if (cut == Cut::to_one_level) {
      chosen.*levels = just_one;
    } else if (cut == Cut::to_one_iteration) {
      ((chosen.*loops = 1), ...);
    }
    return chosen;
  };
  if (method == "tvl1") {
    return TvL1(device,
                options(&TvL1Options::levels, 1, &TvL1Options::warps, &TvL1Options::iterations));
  }
  if (method == "farneback") {
    return Farneback(device,
                     options(&FarnebackOptions::reduced_levels, 0, &FarnebackOptions::iterations));
  }
  return Brox(device, options(&BroxOptions::levels, 1, &BroxOptions::warps,
                              &BroxOptions::inner_iterations, &BroxOptions::sweeps));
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

#define RUN_FOR_EACH_OF(suite, methods, ...)                                               \
  INSTANTIATE_TEST_SUITE_P(                                                                \
      , suite, testing::Combine(testing::ValuesIn(methods), testing::Values(__VA_ARGS__)), \
      [](const auto& names) {                                                              \
        return std::string(std::get<0>(names.param)) + "_" + std::get<1>(names.param);     \
      })
#define RUN_FOR_EACH_METHOD_ON(suite, ...) RUN_FOR_EACH_OF(suite, kMethods, __VA_ARGS__)
#define RUN_FOR_EACH_METHOD(suite) RUN_FOR_EACH_METHOD_ON(suite, "cpu", "cuda")
