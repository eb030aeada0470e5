// The same bits, whatever ran before; and bounded memory.

#include <xmmintrin.h>

#include <cfenv>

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

TEST_P(Contract, FullHdKeepsToItsBytesAPixel) {
  const Image image =
      make_image({1920, 1080, SampleType::u8, Channels::rgb}, [](int, int, int) { return 0; });
  for (const char* name : kPresets) {
    // Iterations take time, but no memory.
    FlowSolver solver = make_solver(method(), name, device(), Cut::to_one_iteration);
    solver.compute(image, image);
    EXPECT_LE(solver.workspace_bytes(), (method() == "brox" ? 160U : 120U) * 1920 * 1080) << name;
  }
}

}  // namespace
}  // namespace haliflow::test
