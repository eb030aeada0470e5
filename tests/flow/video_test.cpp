#include "tests/support/images.h"
#include "tests/support/methods.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

class Video : public MethodTest {
 protected:
  /// A pan that fades in, so that the full scale of wide samples changes along the way.
  static Image frame(int index, SampleType type) {
    const Image grey =
        scenes::render({.width = 90, .height = 70, .background = {1.3 * index, -0.4 * index}})
            .second;
    const double gain = type == SampleType::u8 ? 1 : 1 << index;
    return make_image({90, 70, type},
                      [&](int x, int y, int) { return gain * grey.at<std::uint8_t>(x, y); });
  }
};
RUN_FOR_EACH_METHOD(Video);

TEST_P(Video, EachNextFrameGivesTheBitsOfItsPair) {
  using enum SampleType;
  const std::vector types = {u8, u8, u8, u8, u16, u16, u16, f32, u8, f32};
  for (const char* name : kPresets) {
    FlowSolver video = make(name);
    FlowSolver pairs = make(name);
    std::optional<Image> flow = video.compute(frame(0, u8), frame(1, u8));
    for (int i = 2; i < std::ssize(types); ++i) {
      const Image next(frame(i, types[i]), i % 3 == 0 ? Location::host() : device().location());
      const std::optional<Image> seed = i % 4 == 1 ? flow : std::nullopt;
      flow = video.compute_next(next, seed);
      ASSERT_TRUE(same_bits(*flow, pairs.compute(frame(i - 1, types[i - 1]), next, seed)))
          << name << " frame " << i;
    }
  }
}

using VideoOfFarneback = DeviceTest;
RUN_ON_EACH_DEVICE(VideoOfFarneback);

TEST_P(VideoOfFarneback, ALargeWindowKeepsTheLastFrame) {
  const auto pair = scenes::render(scenes::typical_scene(90, 70));
  Farneback solver(device(), {.window_size = 31});
  const Image backward = solver.compute(pair.second, pair.first);
  solver.compute(pair.first, pair.second);
  EXPECT_TRUE(same_bits(solver.compute_next(pair.first), backward));
}

TEST_P(Video, ABadFrameIsRefusedAndTheVideoGoesOn) {
  const auto u8 = [](int index) { return frame(index, SampleType::u8); };
  FlowSolver solver = make("fast");
  EXPECT_THAT([&] { solver.compute_next(u8(0)); }, is_refused_with("first pair"));
  solver.compute(u8(0), u8(1));
  EXPECT_THAT([&] { solver.compute_next(Image({90, 71})); },
              is_refused_with("next frame", "90x71", "90x70"));
  EXPECT_TRUE(same_bits(solver.compute_next(u8(2)), make("fast").compute(u8(1), u8(2))));
}

}  // namespace
}  // namespace haliflow::test
