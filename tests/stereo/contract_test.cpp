// The same bits for any view, type or device; bounded memory; clear errors.

#include "tests/stereo/support.h"
#include "tests/support/methods.h"

namespace haliflow::test {
namespace {

class StereoContract : public DeviceTest {
 protected:
  Csbp make(const char* preset = "default") const { return Csbp(device(), stereo_preset(preset)); }
  Image on_device(const ImageView& image) const { return {image, device().location()}; }

  const StereoPair pair_ = stereo_pair(90, 70);
};
RUN_ON_EACH_DEVICE(StereoContract);

TEST_P(StereoContract, NoStateSurvivesACall) {
  std::mt19937 random(1);
  for (const char* name : kPresets) {
    Csbp matcher = make(name);
    const StereoResult expected = matcher.compute(pair_.left, pair_.right);
    for (int width = 1; width < 200; width += 19) {
      const ImageFormat format{width, width * 2 / 3 + 1, SampleType::u16};
      matcher.compute(random_image(format, random), random_image(format, random));
      const StereoResult again = matcher.compute(pair_.left, pair_.right);
      ASSERT_TRUE(same_bits(again.disparity, expected.disparity)) << "after width " << width;
      ASSERT_TRUE(same_bits(again.valid, expected.valid));
    }
  }
}

TEST_P(StereoContract, AnyViewGivesTheResultOfItsCopyWithinTheRange) {
  std::mt19937 random(2);
  for (int width = 1; width <= 33; ++width) {
    CsbpOptions options = stereo_preset(kPresets[width % 3], uniform(random, 1, 50));
    options.planes = uniform(random, 1, 9);
    options.min_disparity = width % 11 == 0 ? kMaxSide : uniform(random, -40, 40);
    Csbp matcher(device(), options);
    const int height = uniform(random, 1, 20);
    const Image left = random_image({width, height, SampleType::u8, Channels::bgra}, random);
    const Image right = random_image({width, height, SampleType::f32}, random);
    const StereoResult expected = matcher.compute(left, right);
    const auto scatter = [&](const Image& image) {
      return ScatteredImage(image, device().location(), random);
    };
    const ScatteredImage disparity =
        scatter(make_image(right.format(), [](int, int, int) { return NAN; }));
    const ScatteredImage valid = scatter(random_image({width, height}, random));
    matcher.enqueue(scatter(left).view(), scatter(right).view(), disparity.view(), {},
                    valid.view());
    EXPECT_TRUE(same_bits(disparity.gather(), expected.disparity));
    EXPECT_TRUE(same_bits(valid.gather(), expected.valid));

    const double half = (options.disparities - 1) / 2.0;
    const Image middle =
        make_image(right.format(), [&](int, int, int) { return options.min_disparity + half; });
    EXPECT_EQ(bad_pixels(expected.disparity, middle, std::nullopt, half).percent, 0);
  }
}

TEST_P(StereoContract, EveryTypeAndOrderOfChannelsGivesTheSameDisparity) {
  for (const char* name : kPresets) {
    const Image expected = make(name).compute(pair_.left, pair_.right).disparity;
    const auto solve = [&](SampleType type, Channels channels, double scale) {
      const auto convert = [&](const Image& grey) {
        return make_image({90, 70, type, channels}, [&](int x, int y, int c) {
          return c == 3 ? x * scale : grey.at<std::uint8_t>(x, y) * scale;
        });
      };
      return make(name).compute(convert(pair_.left), convert(pair_.right)).disparity;
    };
    EXPECT_TRUE(same_bits(solve(SampleType::u8, Channels::bgra, 1), expected)) << name;
    EXPECT_TRUE(same_bits(solve(SampleType::u16, Channels::grey, 257), expected)) << name;
    EXPECT_TRUE(same_bits(solve(SampleType::f32, Channels::rgb, 1 / 255.0), expected)) << name;
    EXPECT_LT(bad_pixels(solve(SampleType::u16, Channels::grey, 16), pair_.truth).percent, 4)
        << name;
    EXPECT_LT(bad_pixels(solve(SampleType::f32, Channels::grey, -1), pair_.truth).percent, 4)
        << name;
  }
}

TEST_P(StereoContract, ValuesThatAreNotFiniteStayLocal) {
  const auto spoilt = [](const Image& grey, float value) {
    return make_image({90, 70, SampleType::f32}, [&](int x, int y, int) {
      return x == 70 && y == 10 ? value : static_cast<float>(grey.at<std::uint8_t>(x, y));
    });
  };
  const Image disparity =
      make().compute(spoilt(pair_.left, NAN), spoilt(pair_.right, INFINITY)).disparity;
  EXPECT_LT(bad_pixels(disparity, make().compute(pair_.left, pair_.right).disparity).percent, 0.5);
}

TEST_P(StereoContract, FullHdKeepsToItsBytesAPixelForAnyDisparities) {
  const Image image = on_device(
      make_image({1920, 1080, SampleType::u8, Channels::rgb}, [](int, int, int) { return 0; }));
  for (const char* name : {"default", "opencv"}) {
    const auto bytes = [&](int disparities) {
      CsbpOptions options = stereo_preset(name, disparities);
      options.messages = MessageType::float32;
      options.iterations = 1;
      Csbp matcher(device(), options);
      matcher.compute(image, image);
      return matcher.workspace_bytes();
    };
    const std::size_t few = bytes(64);
    EXPECT_LE(few, 200U * 1920 * 1080) << name;
    EXPECT_EQ(bytes(512), few) << name;
  }
}

TEST_P(StereoContract, BadImagesAreRefusedAndTheMatcherGoesOn) {
  Csbp matcher = make();
  const Image expected = matcher.compute(pair_.left, pair_.right).disparity;
  EXPECT_THAT([&] { matcher.compute(pair_.left, pair_.right.crop(0, 0, 89, 70)); },
              is_refused_with("right image", "89x70", "90x70"));
  EXPECT_THAT([&] { matcher.compute(uniform_flow(90, 70, 0, 0), pair_.right); },
              is_refused_with("left image", "grey or colour"));
  EXPECT_THAT([&] { matcher.enqueue(pair_.left, pair_.right, Image({90, 70})); },
              is_refused_with("disparity", "f32"));
  EXPECT_THAT([&] { matcher.enqueue(pair_.left, pair_.right, pair_.truth, {}, Image({9, 7})); },
              is_refused_with("mask", "90x70"));
  EXPECT_TRUE(same_bits(matcher.compute(pair_.left, pair_.right).disparity, expected));
  const Image large({2000, 2000});
  EXPECT_THAT([&] { Csbp(device(), {.planes = 128}).compute(large, large); },
              is_refused_with("planes"));
}

TEST_P(StereoContract, AMaskMayLieBesideTheDisparityButNotOnIt) {
  Csbp matcher = make();
  const StereoResult expected = matcher.compute(pair_.left, pair_.right);
  const Image blank = make_image(disparity_format(120, 70), [](int, int, int) { return -1; });
  const Image both = on_device(blank);
  const MutableImageView disparity = both.crop(0, 0, 90, 70);
  const auto solve_with_mask_at = [&](int x) {
    const MutableImageView mask(both.address(x, 0), {90, 70}, {both.strides().row, 1, 1},
                                both.location());
    matcher.enqueue(pair_.left, pair_.right, disparity, {}, mask);
    Stream().synchronize(device());
    return mask;
  };
  for (const int x : {0, 89}) {
    EXPECT_THAT([&] { solve_with_mask_at(x); }, is_refused_with("mask overlaps the disparity"));
  }
  EXPECT_TRUE(same_bits(both, blank));
  EXPECT_TRUE(same_bits(solve_with_mask_at(90), expected.valid));
  EXPECT_TRUE(same_bits(disparity, expected.disparity));
}

TEST(StereoOptions, EachRuleNamesItsField) {
  const std::vector<std::pair<CsbpOptions, std::string>> broken = {
      {{.disparities = 0}, "disparities is 0"},
      {{.disparities = 4097}, "disparities is 4097"},
      {{.min_disparity = -40000}, "min_disparity"},
      {{.iterations = 0}, "iterations"},
      {{.levels = 9}, "levels is 9"},
      {{.planes = 0}, "planes"},
      {{.max_data_term = NAN}, "max_data_term"},
      {{.data_weight = 0}, "data_weight"},
      {{.disc_single_jump = -1}, "disc_single_jump"},
      {{.max_disc_term = INFINITY}, "max_disc_term"},
      {{.median_spacing = 65}, "median_spacing"},
      {{.full_scale = -1}, "full_scale"}};
  for (const auto& row : broken) {
    EXPECT_THAT([&] { Csbp(Device::cpu(), row.first); }, is_refused_with(row.second));
  }
}

TEST(StereoOptions, RecommendationsAreOpenCvsAndAlwaysValid) {
  const CsbpOptions vga = CsbpOptions::opencv().recommended_for(640, 480);
  EXPECT_THAT((std::array{vga.disparities, vga.iterations, vga.levels, vga.planes}),
              testing::ElementsAre(204, 10, 4, 6));
  EXPECT_NO_THROW(vga.recommended_for(1, 1).validate());
  EXPECT_NO_THROW(vga.recommended_for(kMaxSide, 2).validate());
}

using StereoGpu = StereoContract;
INSTANTIATE_TEST_SUITE_P(, StereoGpu, testing::Values("cuda"),
                         [](const auto& name) { return name.param; });

TEST_P(StereoGpu, EqualsTheCpu) {
  std::mt19937 random(3);
  const StereoPair pair = stereo_pair(641, 479, 7.3, 31.6);
  const auto noisy = [&](const Image& grey) {
    return make_image({641, 479, SampleType::f32, Channels::rgb}, [&](int x, int y, int) {
      return (grey.at<std::uint8_t>(x, y) + uniform(random, -9999, 9999) / 1e3) * 13;
    });
  };
  const Image left = noisy(pair.left);
  const Image right = noisy(pair.right);
  for (const char* name : kPresets) {
    CsbpOptions options = stereo_preset(name, 70);
    options.data_weight = 0.77;
    const StereoResult on_gpu = Csbp(device(), options).compute(left, right);
    const StereoResult on_cpu = Csbp(Device::cpu(), options).compute(left, right);
    EXPECT_TRUE(same_bits(on_gpu.disparity, on_cpu.disparity)) << name;
    EXPECT_TRUE(same_bits(on_gpu.valid, on_cpu.valid)) << name;
  }
}

}  // namespace
}  // namespace haliflow::test
