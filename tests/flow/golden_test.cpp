// Whole results, against the known motion of generated scenes.

#include "tests/support/images.h"
#include "tests/support/methods.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

double error(const scenes::Scene& scene, FlowSolver solver, int margin = 0) {
  const auto pair = scenes::render(scene);
  return distance(solver.compute(pair.first, pair.second), pair.truth, margin);
}

using Golden = MethodTest;
RUN_FOR_EACH_METHOD(Golden);

TEST_P(Golden, EveryPresetFindsAShiftATurnAndADisc) {
  for (const char* name : kPresets) {
    SCOPED_TRACE(name);
    EXPECT_LT(error({.width = 160, .height = 120, .background = {2.3, -1.6}}, make(name), 5), 0.06);
    EXPECT_LT(error({.width = 160, .height = 120, .background = {0, 0, 0.03, 1.02}}, make(name), 5),
              0.1);
    // Farneback's window blurs the disc's edge.
    EXPECT_LT(error(scenes::typical_scene(320, 240), make(name)),
              method() == "farneback" ? 0.25 : 0.15);
  }
}

TEST_P(Golden, TheAutomaticPyramidReachesLargeMotion) {
  const scenes::Scene scene{.width = 400, .height = 300, .background = {31, -18}};
  // Farneback has no smoothness term to carry the flow to pixels that leave the picture.
  const int margin = method() == "farneback" ? 45 : 0;
  EXPECT_LT(error(scene, make(), margin), 0.1);
  EXPECT_LT(error(scene, make("fast"), margin), 0.2);
}

TEST_P(Golden, TheDefaultBearsAChangeOfLight) {
  EXPECT_LT(
      error({.width = 160, .height = 120, .background = {1.5, 0.5}, .brightening = 10}, make(), 4),
      0.1);
}

TEST_P(Golden, TheInitialFlowIsRead) {
  const auto pair = scenes::render({.width = 160, .height = 120, .background = {20, 0}});
  for (const char* name : {"default", "opencv"}) {
    FlowSolver solver = make_solver(method(), name, device(), Cut::to_one_level);
    EXPECT_GT(distance(solver.compute(pair.first, pair.second), pair.truth, 30), 10);
    EXPECT_LT(distance(solver.compute(pair.first, pair.second, pair.truth), pair.truth, 25), 0.1);
  }
}

TEST_P(Golden, StillScenesHaveNoFlowUpToTheBorder) {
  const auto flat = [](double level) {
    return make_image({65, 33}, [&](int, int, int) { return level; });
  };
  for (const char* name : kPresets) {
    FlowSolver solver = make(name);
    for (const Image& image : {scenes::render({65, 33}).first, flat(0), flat(255)}) {
      EXPECT_LT(distance(solver.compute(image, image), uniform_flow(65, 33, 0, 0)), 1e-4) << name;
    }
    EXPECT_LT(distance(solver.compute(flat(0), flat(255)), uniform_flow(65, 33, 0, 0)), 1e-3)
        << name;
  }
}

using Noise = DeviceTest;
RUN_ON_EACH_DEVICE(Noise);

TEST_P(Noise, MovesNeitherFarnebackNorBroxInAFlatScene) {
  std::mt19937 random(4);
  const auto noisy = [&] {
    return make_image({320, 240}, [&](int, int, int) { return uniform(random, 127, 129); });
  };
  for (const char* method : {"farneback", "brox"}) {
    const Image flow = make_solver(method, "default", device()).compute(noisy(), noisy());
    EXPECT_LT(distance(flow, uniform_flow(320, 240, 0, 0)), 0.1) << method;
  }
}

using Illumination = DeviceTest;
RUN_ON_EACH_DEVICE(Illumination);

TEST_P(Illumination, TvL1sUnknownAbsorbsAChangeOfLight) {
  const scenes::Scene scene{
      .width = 160, .height = 120, .background = {1.5, 0.5}, .brightening = 10};
  TvL1Options options = TvL1Options::opencv();
  const double uncorrected = error(scene, TvL1(device(), options), 4);
  options.gamma = 3;
  EXPECT_LT(error(scene, TvL1(device(), options), 4), uncorrected / 4);
}

}  // namespace
}  // namespace haliflow::test
