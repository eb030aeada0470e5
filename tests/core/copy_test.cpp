#include "tests/support/devices.h"
#include "tests/support/images.h"

namespace haliflow::test {
namespace {

using Copy = DeviceTest;
RUN_ON_EACH_DEVICE(Copy);

TEST_P(Copy, MovesPixelsBetweenAnyLayoutsAndTouchesNothingElse) {
  std::mt19937 random(3);
  const auto somewhere = [&] {
    return uniform(random, 0, 2) == 0 ? Location::host() : device().location();
  };
  for (int trial = 0; trial < 300; ++trial) {
    const ImageFormat format{uniform(random, 1, 20), uniform(random, 1, 6),
                             static_cast<SampleType>(uniform(random, 0, 2)),
                             static_cast<Channels>(uniform(random, 0, 5))};
    const Image content = random_image(format, random);
    const ScatteredImage from(content, somewhere(), random);
    const ScatteredImage to(random_image(format, random), somewhere(), random);
    copy(from.view(), to.view());
    ASSERT_TRUE(same_bits(to.gather(), content)) << "trial " << trial;
  }
}

TEST(Views, BadOnesAreRefusedByName) {
  const Image image({8, 4, SampleType::u16});
  EXPECT_THAT([&] { copy(image, Image({8, 4})); }, is_refused_with("8x4 u8 grey", "8x4 u16 grey"));
  EXPECT_THAT([&] { copy(ImageView(nullptr, image.format()), image); },
              is_refused_with("from", "null"));
  EXPECT_THAT([&] { copy(ImageView(image.data(), image.format(), Strides{17, 2, 2}), image); },
              is_refused_with("multiples"));
  EXPECT_THAT(
      [&] { copy(ImageView(image.data(), image.format(), Strides{1L << 40, 2, 2}), image); },
      is_refused_with("2^31"));
  EXPECT_THAT([&] { image.crop(5, 0, 4, 4); }, is_refused_with("crop", "8x4"));
}

TEST(Views, SizesBeyondTheLimitsAreRefusedBeforeMemoryIsTaken) {
  EXPECT_THAT([] { Image({0, 5}); }, is_refused_with("0x5"));
  EXPECT_THAT([] { Image({32769, 1}); }, is_refused_with("32769x1", "32768"));
  EXPECT_THAT([] { Image({32768, 4097}); }, is_refused_with("128 megapixels"));
}

}  // namespace
}  // namespace haliflow::test
