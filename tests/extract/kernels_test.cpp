#include <cmath>

#include "kernels/quantise_adaptive.h"
#include "kernels/quantise_bounded.h"
#include "src/extract/frame_work.h"
#include "src/extract/white.h"
#include "tests/extract/reference.h"
#include "tests/io/support.h"
#include "tests/support/devices.h"

namespace haliflow::test {
namespace {

using enum SampleType;
using enum Channels;

class ExtractKernels : public DeviceTest {
 protected:
  /// Launches a kernel that takes the flow and `parameter`, and returns its output.
  Image quantised(const auto& kernel, const Image& flow, const auto& parameter, Channels channels) {
    const Image input(flow, device().location());
    const Image output({flow.width(), flow.height(), u8, channels}, device().location());
    DevicePort port(device());
    port.run({}, {},
             [&] { port.queue().launch(kernel, as_array(input), parameter, as_array(output)); });
    return {output, Location::host()};
  }

  /// What the solver is given for this frame or, with step 0, what is written.
  Image prepared(const Image& frame, const extract::Settings& settings) {
    extract::Station station(device(), settings);
    extract::FrameWork work(station, 0, frame);
    if (settings.step == 0) {
      return {work.picture(frame.type() == u8 ? 0 : extract::white_of(frame)), Location::host()};
    }
    const extract::DeviceFrame uploaded = work.upload();
    device().backend().sleep_until(uploaded.ready);
    return {uploaded.view, Location::host()};
  }

  std::mt19937 random_{7};
};
RUN_ON_EACH_DEVICE(ExtractKernels);

extract::Settings resizing(int step, int width, int height) {
  extract::Settings settings;
  settings.step = step;
  settings.new_width = width;
  settings.new_height = height;
  return settings;
}

void expect_near(const Image& actual, const Image& expected, float tolerance) {
  ASSERT_EQ(actual.format(), expected.format());
  EXPECT_THAT(
      io_test::pixels_of(actual).samples,
      testing::Pointwise(testing::FloatNear(tolerance), io_test::pixels_of(expected).samples));
}

TEST_P(ExtractKernels, JpegLevelsRoundToEvenAndClamp) {
  const std::vector<double> values = {0, -1e-9, 1e-9, -20, 20, -1e9, 1e9, 8, -8, 16};
  const Image flow =
      make_image(flow_format(values.size(), 1), [&](int x, int, int) { return values[x]; });
  const Image levels = quantised(kernels::quantise_bounded, flow, 20.0, uv);
  const std::vector<int> expected = {128, 127, 128, 0, 255, 0, 255, 178, 76, 230};
  for (int x = 0; x < flow.width(); ++x) {
    EXPECT_EQ(levels.at<std::uint8_t>(x, 0, 1), expected[x]) << values[x];
  }
}

TEST_P(ExtractKernels, PngBoundsFollowTheFlowAndTheSize) {
  // A still scene, both sides of a step, bounds that are multiples of 8, and both limits.
  for (const double largest : {0.0, 3.96875, 3.97, 7.0, 15.0, 500.0, 2000.0}) {
    const Image flow = make_image(flow_format(1101, 7), [&](int x, int y, int axis) {
      return x + y == 0 ? -largest : largest * std::sin(x + 3 * y + axis);
    });
    const Image statistics({2 * kStatistics, 1, f32});
    std::fill_n(static_cast<double*>(statistics.data()), kStatistics, static_cast<float>(largest));
    const Image on_device(statistics, device().location());
    const auto array =
        runtime::Array::vector(static_cast<const double*>(on_device.data()), kStatistics);
    EXPECT_TRUE(same_bits(quantised(kernels::quantise_adaptive, flow, array, rgb),
                          reference::adaptive_colours(flow)))
        << largest;
  }
}

TEST_P(ExtractKernels, ResizingIsWithinOneLevelOfExact) {
  for (int trial = 0; trial < 12; ++trial) {
    const auto side = [&] { return uniform(random_, 1, trial < 4 ? 3 : 70); };
    const Image colour = random_image({side(), side(), u8, trial % 2 == 0 ? rgb : rgba}, random_);
    const Image grey_frame = make_image({colour.width(), colour.height()}, [&](int x, int y, int) {
      const auto sample = [&](int channel) { return colour.at<std::uint8_t>(x, y, channel); };
      return (9798 * sample(0) + 19235 * sample(1) + 3735 * sample(2) + 16384) >> 15;
    });
    const int width = colour.width() + 1 + side();
    const int height = side();
    expect_near(prepared(colour, resizing(0, width, height)),
                reference::resized_frame(colour, width, height, u8), 1);
    expect_near(prepared(colour, resizing(1, width, height)),
                reference::resized_frame(grey_frame, width, height, u8), 1);
  }
}

TEST_P(ExtractKernels, DeepFramesKeepTheirValuesForFlowAndAreScaledForJpeg) {
  const Image bytes = random_image({40, 24, u8, rgb}, random_);
  for (const auto& [type, gain] : {std::pair(u16, 4095.0 / 255), std::pair(f32, 1.0 / 255)}) {
    const Image deep =
        make_image({40, 24, type, rgb}, [&, scale = gain](int x, int y, int channel) {
          return bytes.at<std::uint8_t>(x, y, channel) * scale;
        });
    expect_near(prepared(deep, resizing(1, 32, 12)), reference::resized_frame(deep, 32, 12, type),
                1e-6);
    EXPECT_TRUE(same_bits(prepared(deep, resizing(0, 0, 0)), bytes));
  }
}

TEST(ExtractSettings, DeriveSidesAsDenseflowDoes) {
  const auto size = [](const extract::Settings& settings, int width, int height) {
    const ImageFormat resized = settings.resized({width, height});
    return std::pair(resized.width, resized.height);
  };
  EXPECT_EQ(size(resizing(1, 340, 256), 320, 240), std::pair(340, 256));
  EXPECT_EQ(size(resizing(1, 0, 256), 320, 240), std::pair(341, 256));
  EXPECT_EQ(size(resizing(1, 10, 0), 40, 30), std::pair(10, 8));
  EXPECT_EQ(size(resizing(1, 10, 0), 400, 1), std::pair(10, 1));
  EXPECT_THAT([&] { size(resizing(1, 0, 256), 400, 1); }, is_refused_with("102400x256"));
  extract::Settings shrinking;
  shrinking.new_short = 256;
  EXPECT_EQ(size(shrinking, 1080, 1920), std::pair(256, 455));
  EXPECT_EQ(size(shrinking, 320, 240), std::pair(320, 240));
}

TEST(BlockPool, ServesManySizesFromFewBlocks) {
  int allocations = 0;
  extract::BlockPool pool([&](std::size_t bytes) {
    ++allocations;
    return Device::cpu().backend().allocate(bytes);
  });
  for (std::size_t bytes = 1025; bytes <= 4096; ++bytes) {
    const extract::BlockPool::Block held = pool.borrow(bytes);
    ASSERT_NE(pool.borrow(bytes), held);
  }
  EXPECT_EQ(allocations, 4);
}

}  // namespace
}  // namespace haliflow::test
