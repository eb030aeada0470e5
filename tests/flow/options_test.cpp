#include <cmath>

#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

template <typename Solver, typename Options>
void expect_refusals(const std::vector<std::pair<Options, const char*>>& cases) {
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { Solver(Device::cpu(), bad.first); }, is_refused_with(bad.second, "must"));
  }
  EXPECT_THAT([] { Options::preset("best"); }, is_refused_with("best", "opencv"));
}

TEST(Options, TvL1NamesEachBadFieldWithItsValue) {
  expect_refusals<TvL1, TvL1Options>({{{.tau = 0}, "tau is 0,"},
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
                                      {{.full_scale = -255}, "full_scale is -255,"}});
}

TEST(Options, FarnebackNamesEachBadFieldWithItsValue) {
  expect_refusals<Farneback, FarnebackOptions>(
      {{{.reduced_levels = -1}, "reduced_levels is -1,"},
       {{.shortest_side = 0}, "shortest_side is 0,"},
       {{.scale_step = 1}, "scale_step is 1,"},
       {{.scale_step = 0.6, .fast_pyramids = true}, "scale_step is 0.6,"},
       {{.window_size = 202}, "window_size is 202,"},
       {{.window_size = 0}, "window_size is 0,"},
       {{.iterations = 0}, "iterations is 0,"},
       {{.poly_radius = 6}, "poly_radius is 6,"},
       {{.poly_sigma = NAN}, "poly_sigma is nan,"},
       {{.full_scale = -1}, "full_scale is -1,"}});
}

TEST(Options, BroxNamesEachBadFieldWithItsValue) {
  expect_refusals<Brox, BroxOptions>({{{.alpha = 0}, "alpha is 0,"},
                                      {{.gamma = -1}, "gamma is -1,"},
                                      {{.scale_step = 1.25}, "scale_step is 1.25,"},
                                      {{.levels = -1}, "levels is -1,"},
                                      {{.warps = 0}, "warps is 0,"},
                                      {{.inner_iterations = 0}, "inner_iterations is 0,"},
                                      {{.sweeps = 0}, "sweeps is 0,"},
                                      {{.relaxation = 2}, "relaxation is 2,"},
                                      {{.median_spacing = -1}, "median_spacing is -1,"},
                                      {{.full_scale = -1}, "full_scale is -1,"}});
}

class ExtremeOptions : public DeviceTest {
 protected:
  template <typename T>
  T either(T low, T high) {
    return uniform(random_, 0, 1) == 0 ? low : high;
  }

  void expect_finite_flow(const std::function<FlowSolver()>& make_any) const {
    const auto pair = scenes::render(scenes::typical_scene(60, 40));
    for (int trial = 0; trial < 64; ++trial) {
      EXPECT_TRUE(std::isfinite(distance(make_any().compute(pair.first, pair.second), pair.truth)))
          << "trial " << trial;
    }
  }

 private:
  std::mt19937 random_{2};
};
RUN_ON_EACH_DEVICE(ExtremeOptions);

TEST_P(ExtremeOptions, GiveTvL1FiniteFlow) {
  expect_finite_flow([&] {
    return TvL1(device(), {either(1e-4, 1e4), either(1e-4, 1e4), either(1e-4, 1e4), 0, 2,
                           either(1e-300, 1e4), 20, either(1e-9, 0.97), either(0.0, 1e4),
                           either(0, 64), either(DataTerm::texture, DataTerm::brightness),
                           either(Resampling::centred, Resampling::corner)});
  });
}

TEST_P(ExtremeOptions, GiveFarnebackFiniteFlow) {
  expect_finite_flow([&] {
    return Farneback(device(), {either(0, 100), 4, either(1e-9, 0.9), false, either(1, 201),
                                either(Window::box, Window::gaussian), either(1, 12), either(5, 7),
                                either(0.3, 100.0), either(false, true)});
  });
}

TEST_P(ExtremeOptions, GiveBroxFiniteFlow) {
  expect_finite_flow([&] {
    return Brox(device(),
                {either(1e-4, 1e4), either(0.0, 1e4), either(1e-9, 0.9), 0, 2, 2, either(1, 21),
                 either(1e-9, 1.9999), either(false, true), either(0, 64)});
  });
}

}  // namespace
}  // namespace haliflow::test
