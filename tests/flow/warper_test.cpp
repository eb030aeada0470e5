#include <cmath>

#include "tests/reference/resampling.h"
#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using Warping = DeviceTest;
RUN_ON_EACH_DEVICE(Warping);

double sample(const Image& image, int x, int y, int channel) {
  return image.type() == SampleType::u8    ? image.at<std::uint8_t>(x, y, channel)
         : image.type() == SampleType::u16 ? image.at<std::uint16_t>(x, y, channel)
                                           : image.at<float>(x, y, channel);
}

TEST_P(Warping, IsBilinearForEveryTypeAndLayout) {
  std::mt19937 random(8);
  Warper warper(device());
  const auto somewhere = [&] {
    return uniform(random, 0, 2) == 0 ? Location::host() : device().location();
  };
  for (int trial = 0; trial < 100; ++trial) {
    const ImageFormat format{uniform(random, 1, 40), uniform(random, 1, 12),
                             static_cast<SampleType>(trial % 3),
                             static_cast<Channels>(uniform(random, 0, 5))};
    const Image image = random_image(format, random);
    const Image flow = make_image(flow_format(format.width, format.height),
                                  [&](int, int, int) { return uniform(random, -40, 40) / 8.0; });
    const ScatteredImage image_view(image, somewhere(), random);
    const ScatteredImage flow_view(flow, somewhere(), random);
    const ScatteredImage warped_view(image, somewhere(), random);
    warper.enqueue_warp(image_view.view(), flow_view.view(), warped_view.view());
    Stream().synchronize(device());
    const Image warped = warped_view.gather();

    for (int channel = 0; channel < channel_count(format.channels); ++channel) {
      const auto plane = reference::Plane::of(
          format.width, format.height, [&](int x, int y) { return sample(image, x, y, channel); });
      for (int y = 0; y < format.height; ++y) {
        for (int x = 0; x < format.width; ++x) {
          const double expected =
              bilinear(plane, x + flow.at<float>(x, y, 0), y + flow.at<float>(x, y, 1));
          ASSERT_NEAR(sample(warped, x, y, channel), expected,
                      format.type == SampleType::f32 ? 1e-6 : 0.5)
              << "trial " << trial;
        }
      }
    }
  }
}

TEST_P(Warping, UnknownVectorsStayPutAndHugeOnesStopAtTheEdge) {
  const Image image = make_image({20, 9}, [](int x, int y, int) { return 10 * x + y; });
  Warper warper(device());
  EXPECT_TRUE(same_bits(warper.warp(image, uniform_flow(20, 9, 3, NAN)), image));
  EXPECT_TRUE(same_bits(warper.warp(image, uniform_flow(20, 9, 1e9, -1e9)),
                        make_image({20, 9}, [](int, int, int) { return 190; })));
}

TEST_P(Warping, AStillFlowKeepsEveryPixelUpToTheBorder) {
  std::mt19937 random(9);
  Warper warper(device());
  const Image still = uniform_flow(65, 33, 0, 0);
  const auto flat = [](int level) {
    return make_image({65, 33}, [&](int, int, int) { return level; });
  };
  for (const Image& image : {random_image({65, 33, SampleType::u16}, random), flat(0), flat(255)}) {
    EXPECT_TRUE(same_bits(warper.warp(image, still), image));
  }
  EXPECT_TRUE(same_bits(warper.consistency_mask(still, still), flat(255)));
}

TEST_P(Warping, AHoleDoesNotGrowUnderWholePixelFlow) {
  for (const double hole : {double{NAN}, double{INFINITY}}) {
    const auto with_hole_at = [&](int column) {
      return make_image({40, 8, SampleType::f32},
                        [&](int x, int y, int) { return x == column && y == 4 ? hole : 1.5; });
    };
    EXPECT_TRUE(same_bits(Warper(device()).warp(with_hole_at(7), uniform_flow(40, 8, 2, 0)),
                          with_hole_at(5)));
  }
}

TEST_P(Warping, TheMaskFollowsItsInequality) {
  Warper warper(device());
  const auto verdict = [&](double forward, double backward,
                           const ConsistencyOptions& options = {}) {
    return warper
        .consistency_mask(uniform_flow(40, 3, forward, 0), uniform_flow(40, 3, backward, 0),
                          options)
        .at<std::uint8_t>(2, 1);
  };
  EXPECT_EQ(verdict(1, -0.3), 255);
  EXPECT_EQ(verdict(1, -0.25), 0);
  EXPECT_EQ(verdict(20, -17.5), 255);
  EXPECT_EQ(verdict(20, -17), 0);
  EXPECT_EQ(verdict(20, -17.5, {.relative = 0}), 0);
  EXPECT_EQ(verdict(1, 1, {.absolute = 4}), 255);
  EXPECT_EQ(verdict(-2.5, 2.5), 255);
  EXPECT_EQ(verdict(-2.6, 2.6), 0);
  EXPECT_EQ(verdict(NAN, 0), 0);
  EXPECT_EQ(verdict(0, 1e10), 0);
}

TEST_P(Warping, TheMaskMarksWhatADiscCovers) {
  const auto pair =
      scenes::render({.width = 160, .height = 120, .disc = {9, 0}, .disc_radius = 0.25});
  TvL1 solver(device());
  const Image forward = solver.compute(pair.first, pair.second);
  const Image mask = Warper(device()).consistency_mask(forward, solver.compute_next(pair.first));
  EXPECT_EQ(mask.at<std::uint8_t>(80, 60), 255);
  EXPECT_EQ(mask.at<std::uint8_t>(140, 60), 255);
  EXPECT_EQ(mask.at<std::uint8_t>(114, 60), 0);
}

TEST_P(Warping, MismatchedOrOverlappingImagesAreRefused) {
  Warper warper(device());
  const Image image({8, 4});
  const Image flow = uniform_flow(8, 4, 0, 0);
  EXPECT_THAT([&] { warper.warp(image, uniform_flow(8, 5, 0, 0)); }, is_refused_with("8x5", "8x4"));
  EXPECT_THAT([&] { warper.enqueue_warp(image, flow, image); }, is_refused_with("overlap"));
  const Image wide({17, 4});
  const auto warp_to = [&](int x) {
    warper.enqueue_warp(wide.crop(0, 0, 8, 4), flow, wide.crop(x, 0, 8, 4));
  };
  EXPECT_THAT([&] { warp_to(1); }, is_refused_with("overlap"));
  EXPECT_NO_THROW(warp_to(8));
  EXPECT_THAT([&] { warper.consistency_mask(flow, image); }, is_refused_with("backward", "f32 uv"));
  EXPECT_THAT([&] { warper.consistency_mask(flow, flow, {.relative = -1}); },
              is_refused_with("relative is -1"));
}

}  // namespace
}  // namespace haliflow::test
