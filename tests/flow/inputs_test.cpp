// One scene in every type, layout and size.

#include <array>
#include <cmath>

#include "tests/support/images.h"
#include "tests/support/methods.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

class Inputs : public MethodTest {
 protected:
  Image restated(const Image& grey, SampleType type, double gain,
                 Channels channels = Channels::grey) const {
    return make_image({grey.width(), grey.height(), type, channels},
                      [&](int x, int y, int channel) {
                        constexpr std::array kTint = {1.0, 0.9, 0.6, 0.0};
                        return grey.at<std::uint8_t>(x, y) * gain * kTint[channel];
                      });
  }

  const scenes::Pair pair_ = scenes::render(scenes::typical_scene(160, 120));
};
RUN_FOR_EACH_METHOD(Inputs);

TEST_P(Inputs, EveryDepthGivesTheSameFlow) {
  for (const char* name : kPresets) {
    FlowSolver solver = make(name);
    const Image expected = solver.compute(pair_.first, pair_.second);
    for (const auto& [type, gain] : {std::pair{SampleType::u16, 257.0},
                                     {SampleType::f32, 1.0 / 255},
                                     {SampleType::f32, 1.0}}) {
      const Image second = restated(pair_.second, type, gain);
      EXPECT_LT(distance(solver.compute(restated(pair_.first, type, gain), second), expected),
                0.01);
      EXPECT_LT(distance(solver.compute(pair_.first, second), expected), 0.01);
    }
  }
}

TEST_P(Inputs, ColourAndTwelveBitsAreAsAccurate) {
  FlowSolver solver = make();
  const double error = distance(solver.compute(pair_.first, pair_.second), pair_.truth);
  for (const Channels channels : {Channels::grey, Channels::rgb, Channels::rgba}) {
    const Image flow = solver.compute(restated(pair_.first, SampleType::u16, 16, channels),
                                      restated(pair_.second, SampleType::u16, 16, channels));
    EXPECT_NEAR(distance(flow, pair_.truth), error, 0.05 * error);
  }
}

TEST_P(Inputs, NanInfinityAndHotPixelsStayLocal) {
  const Image first = restated(pair_.first, SampleType::f32, 1.0 / 255);
  const Image second = restated(pair_.second, SampleType::f32, 1.0 / 255);
  for (const char* name : {"default", "opencv"}) {
    FlowSolver solver = make(name);
    const Image clean = solver.compute(first, second);
    for (const float value : {NAN, INFINITY, -INFINITY, 3e38F}) {
      const Image spoilt(first, Location::host());
      spoilt.at<float>(30, 40) = value;
      EXPECT_LT(distance(solver.compute(spoilt, second), clean), 0.03) << value;
    }
  }
}

TEST_P(Inputs, UnknownInitialVectorsCountAsZero) {
  FlowSolver solver = make("fast");
  const Image unseeded = solver.compute(pair_.first, pair_.second);
  for (const double unknown : {double{NAN}, double{INFINITY}, -1e10}) {
    EXPECT_TRUE(same_bits(
        solver.compute(pair_.first, pair_.second, uniform_flow(160, 120, 7, unknown)), unseeded));
  }
}

TEST_P(Inputs, AnyViewEqualsItsContiguousCopy) {
  std::mt19937 random(11);
  FlowSolver solver = make("fast");
  const auto somewhere = [&] {
    return uniform(random, 0, 3) == 0 ? Location::host() : device().location();
  };
  for (int trial = 0; trial < 4 * 33; ++trial) {
    const int width = trial % 33 + 1;
    const int height = uniform(random, 1, 24);
    const auto any_image = [&] {
      return random_image({width, height, static_cast<SampleType>(uniform(random, 0, 2)),
                           static_cast<Channels>(uniform(random, 0, 4))},
                          random);
    };
    const Image first = any_image();
    const Image second = any_image();
    const Image seed = random_image(flow_format(width, height), random);
    const Image expected = solver.compute(first, second, seed);

    const ScatteredImage first_view(first, somewhere(), random);
    const ScatteredImage second_view(second, somewhere(), random);
    const ScatteredImage flow(seed, somewhere(), random);
    solver.enqueue(first_view.view(), second_view.view(), flow.view(), {}, flow.view());
    Stream().synchronize(device());
    ASSERT_TRUE(same_bits(flow.gather(), expected)) << "trial " << trial;
  }
}

TEST_P(Inputs, TinyThinAndOddSizesGiveFiniteFlow) {
  for (const auto& [width, height] :
       {std::pair{1, 1}, {2, 1}, {17, 9}, {65, 33}, {32768, 1}, {1, 32768}, {641, 479}}) {
    const auto pair = scenes::render({.width = width, .height = height, .background = {0.5, 0.25}});
    for (const char* name : kPresets) {
      const Image flow = make(name).compute(pair.first, pair.second);
      const double error = distance(flow, pair.truth);
      EXPECT_TRUE(std::min(width, height) > 30 ? error < 0.1 : std::isfinite(error))
          << name << " " << width << "x" << height << ": " << error;
    }
  }
}

TEST_P(Inputs, MismatchedImagesAreRefusedAndNothingIsWritten) {
  FlowSolver solver = make();
  const Image flow = uniform_flow(160, 120, 1, 2);
  const Image small({160, 119});
  EXPECT_THAT([&] { solver.enqueue(pair_.first, small, flow); },
              is_refused_with("second", "160x119", "160x120"));
  EXPECT_THAT([&] { solver.enqueue(flow, pair_.second, flow); },
              is_refused_with("first", "grey or colour"));
  EXPECT_THAT([&] { solver.enqueue(small, small, flow); },
              is_refused_with("flow", "160x119 f32 uv"));
  EXPECT_THAT(
      [&] { solver.enqueue(pair_.first, pair_.second, flow, {}, uniform_flow(3, 3, 0, 0)); },
      is_refused_with("initial flow", "3x3"));
  const ImageView elsewhere(pair_.second.data(), pair_.second.format(), Location::cuda(7));
  EXPECT_THAT([&] { solver.enqueue(pair_.first, elsewhere, flow); },
              is_refused_with("cuda:7", device().name()));
  EXPECT_TRUE(same_bits(flow, uniform_flow(160, 120, 1, 2)));
}

}  // namespace
}  // namespace haliflow::test
