// The same bits, whatever ran before or beside; and bounded memory.

#include <malloc.h>
#include <xmmintrin.h>

#include <cfenv>
#include <cmath>

#include "tests/support/allocations.h"
#include "tests/support/images.h"
#include "tests/support/methods.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using Contract = MethodTest;
RUN_FOR_EACH_METHOD(Contract);

Image solve(FlowSolver& solver, int width, int height) {
  const auto pair = scenes::render(scenes::typical_scene(width, height));
  return solver.compute(pair.first, pair.second);
}

TEST_P(Contract, NoStateSurvivesACall) {
  for (const char* name : {"fast", "opencv"}) {
    FlowSolver solver = make(name);
    const Image expected = solve(solver, 150, 100);
    // More sizes than the cache of graphs holds, some of which make the workspace grow.
    for (int width = 20; width < 260; width += 21) {
      solve(solver, width, width * 2 / 3);
      ASSERT_TRUE(same_bits(solve(solver, 150, 100), expected)) << "after width " << width;
    }
    std::mt19937 random(1);
    solver.compute(random_image({150, 100}, random), random_image({150, 100}, random),
                   uniform_flow(150, 100, 1e9, -50));
    EXPECT_TRUE(same_bits(solve(solver, 150, 100), expected));
  }
}

TEST_P(Contract, OldContentsOfTheOutputDoNotMatter) {
  const auto pair = scenes::render(scenes::typical_scene(90, 70));
  FlowSolver solver = make();
  const Image flow(uniform_flow(90, 70, NAN, NAN), device().location());
  solver.enqueue(pair.first, pair.second, flow);
  EXPECT_TRUE(same_bits(flow, solver.compute(pair.first, pair.second)));
}

TEST_P(Contract, TheCallersRoundingModeNeitherMattersNorChanges) {
  const auto pair = scenes::render(scenes::typical_scene(90, 70));
  const Image expected = make().compute(pair.first, pair.second);
  std::fesetround(FE_UPWARD);
  const Image flow = make().compute(pair.first, pair.second);
  const unsigned mode = _MM_GET_ROUNDING_MODE() | _MM_GET_FLUSH_ZERO_MODE();
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(same_bits(flow, expected));
  EXPECT_EQ(mode, unsigned{_MM_ROUND_UP});
}

TEST_P(Contract, EightThreadsGiveTheirSerialResults) {
  std::vector<std::function<Image()>> jobs;
  for (int i = 0; i < 8; ++i) {
    // Every other thread runs another method.
    const std::string name = i % 2 == 0 ? method() : kMethods[i % 3];
    jobs.emplace_back(
        [=, this, pair = scenes::render(scenes::typical_scene(70 + 23 * i, 130 - 9 * i))] {
          FlowSolver solver = make_solver(name, kPresets[i / 2 % 3], device());
          const Stream stream(device());
          Image flow(pair.truth.format(), device().location());
          for (int repeat = 0; repeat < 4; ++repeat) {
            solver.enqueue(pair.first, pair.second, flow, stream);
          }
          stream.synchronize(device());
          return flow;
        });
  }
  expect_serial_results_at_once(jobs);
}

TEST_P(Contract, MemoryIsFlatOverManyCallsAndSizes) {
  FlowSolver solver = make("fast");
  const Image image = scenes::render({48, 24}).first;
  const auto cycle = [&](int calls) {
    for (int call = 0; call < calls; ++call) {
      const ImageView crop = image.crop(0, 0, 48 - call % 20, 24);
      solver.compute(crop, crop);
    }
    return mallinfo2().uordblks;
  };
  const std::size_t host_bytes = cycle(100);
  const std::size_t device_bytes = solver.workspace_bytes();
  EXPECT_LT(cycle(400), host_bytes + (1 << 18));
  EXPECT_EQ(solver.workspace_bytes(), device_bytes);
}

TEST_P(Contract, AKnownSizeTakesNoMemory) {
  const auto pair = scenes::render(scenes::typical_scene(64, 48));
  const Image wide = make_image({64, 48, SampleType::u16}, [&](int x, int y, int) {
    return pair.first.at<std::uint8_t>(x, y);
  });
  const Image first(wide, device().location());
  const Image second(pair.second, device().location());
  const Image flow(pair.truth, device().location());
  FlowSolver solver =
      make_solver(method(), "opencv", device().location().is_host() ? Device::cpu(1) : device());
  solver.enqueue(first, second, flow);
  const std::size_t bytes = solver.workspace_bytes();
  const int before = allocations_so_far();
  for (int call = 0; call < 20; ++call) {
    solver.enqueue(first, second, flow);
  }
  EXPECT_EQ(allocations_so_far(), before);
  EXPECT_EQ(solver.workspace_bytes(), bytes);
}

TEST_P(Contract, FullHdKeepsToItsBytesAPixel) {
  const Image image =
      make_image({1920, 1080, SampleType::u8, Channels::rgb}, [](int, int, int) { return 0; });
  for (const char* name : kPresets) {
    FlowSolver solver = make(name);
    solver.compute(image, image);
    EXPECT_LE(solver.workspace_bytes(), (method() == "brox" ? 160U : 120U) * 1920 * 1080) << name;
  }
}

}  // namespace
}  // namespace haliflow::test
