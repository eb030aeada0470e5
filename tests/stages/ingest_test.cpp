#include "src/ingest/grey.h"

#include <array>
#include <cmath>

#include "tests/support/images.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Plane;
using runtime::Planes;

class IngestStage : public StageTest {
 protected:
  Planes ingest(const Image& first, const Image& second, double full_scale = 0) {
    DevicePort port(device());
    GreyIngest stage(port, full_scale);
    const Planes pair = blank({first.width(), first.height()}, 2);
    const ScatteredImage scattered_first(first, device().location(), random_);
    const ScatteredImage scattered_second(second, device().location(), random_);
    port.run({}, {},
             [&] { stage.enqueue({scattered_first.view(), scattered_second.view()}, pair); });
    return pair;
  }

  /// The grey level of `value`, in a pair that has it everywhere but in the first `count` pixels.
  double level_of(SampleType type, double value, double exception = 0, int count = 0) {
    const Image image = make_image({300, 50, type}, [&](int x, int y, int) {
      return y * 300 + x < count ? exception : value;
    });
    return download(ingest(image, image))[1](299, 49);
  }
};
RUN_ON_EACH_DEVICE(IngestStage);

template <typename Sample>
Plane luma(const Image& image, double gain) {
  const bool reversed = image.channels() == Channels::bgr || image.channels() == Channels::bgra;
  return Plane::of(image.width(), image.height(), [&](int x, int y) {
    const auto at = [&](int channel) -> double {
      return image.at<Sample>(x, y,
                              image.channels() == Channels::grey ? 0
                              : reversed                         ? 2 - channel
                                                                 : channel);
    };
    const double grey = (9798 * at(0) + 19235 * at(1) + 3735 * at(2)) / 32768;
    return sizeof(Sample) == 1 ? std::floor(grey + 0.5) : grey * gain;
  });
}

constexpr std::array kImageChannels = {Channels::grey, Channels::rgb, Channels::bgr, Channels::rgba,
                                       Channels::bgra};

TEST_P(IngestStage, EightBitGreyIsExact) {
  for (const auto [width, height] : sizes()) {
    for (const Channels channels : kImageChannels) {
      const Image first = random_image({width, height, SampleType::u8, channels}, random_);
      const Image second = random_image({width, height}, random_);
      EXPECT_TRUE(matches(ingest(first, second),
                          {luma<std::uint8_t>(first, 1), luma<std::uint8_t>(second, 1)}, 0));
    }
  }
}

TEST_P(IngestStage, WideSamplesOfDifferentTypesEachFindTheirScale) {
  for (const Channels channels : kImageChannels) {
    const Image first = random_image({53, 19, SampleType::u16, channels}, random_);
    const Image second = random_image({53, 19, SampleType::f32, channels}, random_);
    EXPECT_TRUE(matches(ingest(first, second),
                        {luma<std::uint16_t>(first, 1.0 / 257), luma<float>(second, 255)}, 1e-3));
  }
}

TEST_P(IngestStage, AStatedScaleReplacesTheFoundOneButSparesEightBits) {
  const Image first = random_image({53, 19, SampleType::f32}, random_);
  const Image second = random_image({53, 19}, random_);
  EXPECT_TRUE(matches(ingest(first, second, 5),
                      {luma<float>(first, 51), luma<std::uint8_t>(second, 1)}, 1e-3));
}

TEST_P(IngestStage, BothImagesShareTheScaleOfTheBrighter) {
  const auto flat = [](double value) {
    return make_image({9, 9, SampleType::u16}, [&](int, int, int) { return value; });
  };
  const reference::Stack pair = download(ingest(flat(273), flat(4095)));
  EXPECT_NEAR(pair[0](0, 0), 17, 1e-3);
  EXPECT_NEAR(pair[1](0, 0), 255, 1e-3);
}

TEST_P(IngestStage, TheFullScaleIsAPowerOfTwo) {
  EXPECT_NEAR(level_of(SampleType::u16, 2730), 170, 1e-3);
  EXPECT_NEAR(level_of(SampleType::u16, 200), 200, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, 200), 200, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, 1), 255, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, -0.75), -191.25, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, 0x3p-60), 191.25, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, 0x3p100), 191.25, 1e-3);
  EXPECT_EQ(level_of(SampleType::f32, 0), 0);
}

TEST_P(IngestStage, ADimSceneKeepsTheUsualWhite) {
  EXPECT_NEAR(level_of(SampleType::u16, 100 * 257), 100, 1e-3);
  EXPECT_NEAR(level_of(SampleType::u16, 1365), 85, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, 20 / 255.0), 20, 1e-3);
  EXPECT_NEAR(level_of(SampleType::f32, 20), 20, 1e-3);
}

TEST_P(IngestStage, AMarkForMissingDataFarAboveTheSceneIsSetAside) {
  EXPECT_NEAR(level_of(SampleType::f32, 0.8, -9999, 600), 204, 1e-3);
  EXPECT_NEAR(level_of(SampleType::u16, 1023, 65535, 600), 255, 1e-3);
  EXPECT_NEAR(level_of(SampleType::u16, 1028, 65535, 900), 4, 1e-3);
}

TEST_P(IngestStage, OnlyAThousandthOfThePixelsMayExceedTheScale) {
  EXPECT_NEAR(level_of(SampleType::u16, 16383, 65535, 15), 255, 1e-3);
  EXPECT_NEAR(level_of(SampleType::u16, 15420, 65535, 16), 60, 1e-3);
}

TEST_P(IngestStage, ZerosAndNonFiniteValuesDoNotSetTheScale) {
  for (const double exception : {0.0, double{NAN}, double{INFINITY}, -double{INFINITY}}) {
    EXPECT_NEAR(level_of(SampleType::f32, 0.8, exception, 14995), 204, 1e-3) << exception;
  }
}

}  // namespace
}  // namespace haliflow::test
