// Whole results, against the known motion of generated scenes and against the scalar reference.

#include "tests/reference/tvl1.h"
#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using reference::Plane;
using reference::Stack;

class Golden : public DeviceTest {
 protected:
  double error(const scenes::Scene& scene, const TvL1Options& options, int margin = 0) {
    const auto pair = scenes::render(scene);
    return distance(TvL1(device(), options).compute(pair.first, pair.second), pair.truth, margin);
  }

  double distance_to_reference(const TvL1Options& options, bool seeded = false) {
    const auto pair = scenes::render(scenes::typical_scene(101, 67));
    const auto plane = [](const auto& value) { return Plane::of(101, 67, value); };
    const auto grey = [&](const Image& image) {
      return plane([&](int x, int y) { return image.at<std::uint8_t>(x, y); });
    };
    const auto truth = [&](int axis) {
      return plane([&](int x, int y) { return pair.truth.at<float>(x, y, axis); });
    };
    const Stack expected = reference::tvl1({grey(pair.first), grey(pair.second)}, options,
                                           seeded ? Stack{truth(0), truth(1)} : Stack{});
    const Image flow = TvL1(device(), options)
                           .compute(pair.first, pair.second,
                                    seeded ? std::optional<ImageView>(pair.truth) : std::nullopt);
    return distance(flow, make_image(flow.format(),
                                     [&](int x, int y, int axis) { return expected[axis](x, y); }));
  }
};
RUN_ON_EACH_DEVICE(Golden);

TEST_P(Golden, OpenCvPresetFollowsTheReference) {
  TvL1Options options = TvL1Options::opencv();
  EXPECT_LT(distance_to_reference(options), 1e-3);
  options.warps = 1;
  options.iterations = 3;
  EXPECT_LT(distance_to_reference(options, true), 1e-4);
  options.gamma = 0.5;
  EXPECT_LT(distance_to_reference(options, true), 1e-4);
}

TEST_P(Golden, OtherPresetsFollowTheReference) {
  EXPECT_LT(distance_to_reference({}), 2e-3);
  EXPECT_LT(distance_to_reference(TvL1Options::fast()), 1e-3);
  EXPECT_LT(distance_to_reference({.warps = 1, .iterations = 2, .gamma = 0.5}, true), 1e-3);
}

TEST_P(Golden, EveryPresetFindsAShiftATurnAndADisc) {
  for (const char* name : {"default", "opencv", "fast"}) {
    SCOPED_TRACE(name);
    const TvL1Options options = TvL1Options::preset(name);
    EXPECT_LT(error({.width = 160, .height = 120, .background = {2.3, -1.6}}, options, 5), 0.06);
    EXPECT_LT(error({.width = 160, .height = 120, .background = {0, 0, 0.03, 1.02}}, options, 5),
              0.1);
    EXPECT_LT(error(scenes::typical_scene(320, 240), options), 0.15);
  }
}

TEST_P(Golden, TheAutomaticPyramidReachesLargeMotion) {
  const scenes::Scene scene{.width = 400, .height = 300, .background = {31, -18}};
  EXPECT_LT(error(scene, {}), 0.1);
  EXPECT_LT(error(scene, TvL1Options::fast()), 0.2);
  EXPECT_GT(error(scene, {.levels = 2}), 10);
}

TEST_P(Golden, TextureAndTheIlluminationTermEachBearAChangeOfLight) {
  const scenes::Scene scene{
      .width = 160, .height = 120, .background = {1.5, 0.5}, .brightening = 10};
  TvL1Options options = TvL1Options::opencv();
  const double uncorrected = error(scene, options, 4);
  options.gamma = 3;
  EXPECT_LT(error(scene, options, 4), uncorrected / 4);
  EXPECT_LT(error(scene, {}, 4), uncorrected / 4);
}

TEST_P(Golden, TheInitialFlowIsRead) {
  const auto pair = scenes::render({.width = 160, .height = 120, .background = {20, 0}});
  for (TvL1Options options : {TvL1Options{}, TvL1Options::opencv()}) {
    options.levels = 1;
    TvL1 solver(device(), options);
    EXPECT_GT(distance(solver.compute(pair.first, pair.second), pair.truth, 25), 10);
    EXPECT_LT(distance(solver.compute(pair.first, pair.second, pair.truth), pair.truth, 25), 0.1);
  }
}

TEST_P(Golden, StillScenesHaveNoFlowUpToTheBorder) {
  const auto flat = [](double level) {
    return make_image({65, 33}, [&](int, int, int) { return level; });
  };
  for (const char* name : {"default", "opencv", "fast"}) {
    TvL1 solver(device(), TvL1Options::preset(name));
    for (const Image& image : {scenes::render({65, 33}).first, flat(0), flat(255)}) {
      EXPECT_LT(distance(solver.compute(image, image), uniform_flow(65, 33, 0, 0)), 1e-4) << name;
    }
    EXPECT_LT(distance(solver.compute(flat(0), flat(255)), uniform_flow(65, 33, 0, 0)), 1e-3)
        << name;
  }
}

}  // namespace
}  // namespace haliflow::test
