// Whole methods against their scalar references.

#include "tests/reference/brox.h"
#include "tests/reference/farneback.h"
#include "tests/reference/tvl1.h"
#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using reference::Plane;
using reference::Stack;

class Reference : public DeviceTest {
 protected:
  template <typename Solver, typename Options>
  double distance_to(Stack (*reference)(const Stack&, const Options&, const Stack&),
                     const Options& options, bool seeded) {
    const auto pair = scenes::render(scenes::typical_scene(101, 67));
    const auto plane = [](const auto& value) { return Plane::of(101, 67, value); };
    const auto grey = [&](const Image& image) {
      return plane([&](int x, int y) { return image.at<std::uint8_t>(x, y); });
    };
    const auto truth = [&](int axis) {
      return plane([&](int x, int y) { return pair.truth.at<float>(x, y, axis); });
    };
    const Stack expected = reference({grey(pair.first), grey(pair.second)}, options,
                                     seeded ? Stack{truth(0), truth(1)} : Stack{});
    const Image flow = Solver(device(), options)
                           .compute(pair.first, pair.second,
                                    seeded ? std::optional<ImageView>(pair.truth) : std::nullopt);
    return distance(flow, make_image(flow.format(),
                                     [&](int x, int y, int axis) { return expected[axis](x, y); }));
  }

  double tvl1(const TvL1Options& options, bool seeded = false) {
    return distance_to<TvL1>(reference::tvl1, options, seeded);
  }
  double farneback(const FarnebackOptions& options, bool seeded = false) {
    return distance_to<Farneback>(reference::farneback, options, seeded);
  }
  double brox(const BroxOptions& options, bool seeded = false) {
    return distance_to<Brox>(reference::brox, options, seeded);
  }
};
RUN_ON_EACH_DEVICE(Reference);

TEST_P(Reference, TvL1sOpenCvPreset) {
  TvL1Options options = TvL1Options::opencv();
  EXPECT_LT(tvl1(options), 1e-3);
  options.warps = 1;
  options.iterations = 3;
  EXPECT_LT(tvl1(options, true), 1e-4);
  options.gamma = 0.5;
  EXPECT_LT(tvl1(options, true), 1e-4);
}

TEST_P(Reference, TvL1sOtherPresets) {
  EXPECT_LT(tvl1({}), 2e-3);
  EXPECT_LT(tvl1(TvL1Options::fast()), 1e-3);
  EXPECT_LT(tvl1({.warps = 1, .iterations = 2, .gamma = 0.5}, true), 1e-3);
}

TEST_P(Reference, Farneback) {
  EXPECT_LT(farneback({}), 1e-4);
  EXPECT_LT(farneback(FarnebackOptions::opencv()), 1e-4);
  EXPECT_LT(farneback(FarnebackOptions::fast()), 1e-4);
  EXPECT_LT(farneback({.reduced_levels = 1, .iterations = 1}, true), 1e-4);
}

TEST_P(Reference, Brox) {
  EXPECT_LT(brox({}), 2e-3);
  EXPECT_LT(brox(BroxOptions::opencv()), 1e-3);
  EXPECT_LT(brox({.warps = 1, .inner_iterations = 1, .sweeps = 7}, true), 1e-3);
}

}  // namespace
}  // namespace haliflow::test
