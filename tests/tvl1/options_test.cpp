#include <cmath>

#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

TEST(Options, EachBadFieldIsNamedWithItsValue) {
  const std::vector<std::pair<TvL1Options, const char*>> cases = {
      {{.tau = 0}, "tau is 0,"},
      {{.lambda = -1}, "lambda is -1,"},
      {{.theta = NAN}, "theta is nan,"},
      {{.levels = -2}, "levels is -2,"},
      {{.warps = 0}, "warps is 0,"},
      {{.epsilon = -0.5}, "epsilon is -0.5,"},
      {{.iterations = 0}, "iterations is 0,"},
      {{.scale_step = 1}, "scale_step is 1,"},
      {{.scale_step = 0}, "scale_step is 0,"},
      {{.gamma = INFINITY}, "gamma is inf,"},
      {{.median_spacing = 65}, "median_spacing is 65,"},
      {{.full_scale = -255}, "full_scale is -255,"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { TvL1(Device::cpu(), bad.first); }, is_refused_with(bad.second, "must"));
  }
  EXPECT_THAT([] { TvL1Options::preset("best"); }, is_refused_with("best", "opencv"));
}

using ExtremeOptions = DeviceTest;
RUN_ON_EACH_DEVICE(ExtremeOptions);

TEST_P(ExtremeOptions, GiveFiniteFlow) {
  const auto pair = scenes::render(scenes::typical_scene(60, 40));
  std::mt19937 random(2);
  const auto either = [&](double low, double high) {
    return uniform(random, 0, 1) == 0 ? low : high;
  };
  for (int trial = 0; trial < 64; ++trial) {
    TvL1Options options = trial % 2 == 0 ? TvL1Options{} : TvL1Options::opencv();
    options.tau = either(1e-4, 1e4);
    options.lambda = either(1e-4, 1e4);
    options.theta = either(1e-4, 1e4);
    options.gamma = either(0, 1e4);
    options.epsilon = either(1e-300, 1e4);
    options.scale_step = either(1e-9, 0.97);
    options.warps = 2;
    options.iterations = 20;
    EXPECT_TRUE(std::isfinite(
        distance(TvL1(device(), options).compute(pair.first, pair.second), pair.truth)))
        << "trial " << trial;
  }
}

}  // namespace
}  // namespace haliflow::test
