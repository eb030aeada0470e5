// The same bits, whatever ran before or beside; and bounded memory.

#include <malloc.h>

#include <cfenv>
#include <cmath>
#include <future>

#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using Contract = DeviceTest;
RUN_ON_EACH_DEVICE(Contract);

Image solve(TvL1& solver, int width, int height) {
  const auto pair = scenes::render(scenes::typical_scene(width, height));
  return solver.compute(pair.first, pair.second);
}

TEST_P(Contract, NoStateSurvivesACall) {
  for (const TvL1Options& options :
       {TvL1Options{.warps = 2, .epsilon = 0.02, .gamma = 0.2}, TvL1Options::opencv()}) {
    TvL1 solver(device(), options);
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
  TvL1 solver(device());
  const Image flow(uniform_flow(90, 70, NAN, NAN), device().location());
  solver.enqueue(pair.first, pair.second, flow);
  EXPECT_TRUE(same_bits(flow, solver.compute(pair.first, pair.second)));
}

TEST_P(Contract, TheCallersRoundingModeNeitherMattersNorChanges) {
  const auto pair = scenes::render(scenes::typical_scene(90, 70));
  const Image expected = TvL1(device()).compute(pair.first, pair.second);
  std::fesetround(FE_UPWARD);
  const Image flow = TvL1(device()).compute(pair.first, pair.second);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(same_bits(flow, expected));
  EXPECT_EQ(mode, FE_UPWARD);
}

TEST_P(Contract, EightThreadsGiveTheirSerialResults) {
  std::vector<std::function<Image()>> jobs;
  for (int i = 0; i < 8; ++i) {
    TvL1Options options = i % 2 == 0 ? TvL1Options::opencv() : TvL1Options{};
    options.gamma = i % 3 == 0 ? 0.3 : 0;
    options.warps = 1 + i % 3;
    jobs.emplace_back(
        [this, options, pair = scenes::render(scenes::typical_scene(70 + 23 * i, 130 - 9 * i))] {
          TvL1 solver(device(), options);
          const Stream stream(device());
          Image flow(pair.truth.format(), device().location());
          for (int repeat = 0; repeat < 4; ++repeat) {
            solver.enqueue(pair.first, pair.second, flow, stream);
          }
          stream.synchronize(device());
          return flow;
        });
  }
  std::vector<std::future<Image>> running;
  running.reserve(jobs.size());
  for (const auto& job : jobs) {
    running.push_back(std::async(std::launch::async, job));
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Image concurrent = running[i].get();
    EXPECT_TRUE(same_bits(concurrent, jobs[i]())) << "job " << i;
  }
}

TEST_P(Contract, MemoryIsFlatOverManyCallsAndSizes) {
  TvL1 solver(device(), {.warps = 1, .epsilon = 0.01, .iterations = 9, .scale_step = 0.5});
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

TEST_P(Contract, FullHdTakesAtMost120BytesAPixel) {
  const Image image =
      make_image({1920, 1080, SampleType::u8, Channels::rgb}, [](int, int, int) { return 0; });
  for (const char* name : {"default", "opencv", "fast"}) {
    TvL1Options options = TvL1Options::preset(name);
    options.warps = options.iterations = 1;
    TvL1 solver(device(), options);
    solver.compute(image, image);
    EXPECT_LE(solver.workspace_bytes(), 120U * 1920 * 1080) << name;
  }
}

}  // namespace
}  // namespace haliflow::test
