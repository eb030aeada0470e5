#include "runtime/cuda/tile_shape.h"

#include "runtime/padding.h"
#include "tests/support/images.h"

namespace haliflow::test {
namespace {

runtime::TileRequest request(int width, int height) {
  return {512, {width, 4, 2}, {height, 2, 4}};
}

TEST(TileShape, AlwaysFitsABlockAndHasAnInside) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const auto side = [&] { return uniform(random, 1, 1 << uniform(random, 0, 15)); };
    const auto [across, down] = best_tile_threads(request(side(), side()), uniform(random, 1, 200));
    EXPECT_GT(across, 4);
    EXPECT_GT(down, 8);
    EXPECT_LE(across * down, 512);
    EXPECT_LT(across * 4, runtime::kRowOverread);
  }
}

TEST(TileShape, IsSmallOnlyWhereLargeTilesWouldLeaveMultiprocessorsIdle) {
  const auto threads = [](int width, int height) {
    const auto [across, down] = best_tile_threads(request(width, height), 132);
    return across * down;
  };
  EXPECT_GT(threads(3840, 2160), 480);
  EXPECT_LE(threads(340, 256), 256);
}

}  // namespace
}  // namespace haliflow::test
