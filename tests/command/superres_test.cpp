#include "tests/command/fixture.h"
#include "tests/superres/support.h"

namespace haliflow::test {
namespace {

namespace fs = std::filesystem;

class SuperresCommand : public CommandTest {
 protected:
  SuperresCommand() {
    fs::create_directory(path("in"));
    for (std::size_t i = 0; i < clip_.size(); ++i) {
      write_image(path("in") / name_of(i), clip_[i]);
    }
  }

  static std::string name_of(std::size_t frame) {
    return "f " + std::to_string(8 + frame) + ".png";
  }

  void expect_results(const Clip& expected) const {
    EXPECT_EQ(std::distance(fs::directory_iterator(path("out")), {}), std::ssize(expected));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      EXPECT_TRUE(same_bits(read_image(path("out") / name_of(i)), expected[i])) << i;
    }
  }

  const Clip clip_ = recorded(drifting_scene(30, 20, 2), 2, 4);
};

TEST_F(SuperresCommand, WritesWhatTheLibraryComputesUnderEachFramesNameOnEachDevice) {
  for (const Device& device : Device::all()) {
    const Outcome outcome = run(
        "superres in -o out --scale 3 --radius 1 --flow-method tvl1 --flow-preset fast --device " +
        device.name());
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    expect_results(enlarge(device, {.scale = 3, .radius = 1, .flow = TvL1Options::fast()}, clip_));
  }
}

TEST_F(SuperresCommand, FloatFramesGiveNpy) {
  const Image frame = make_image({9, 7, SampleType::f32}, [](int x, int, int) { return x / 9.0; });
  fs::create_directory(path("floats"));
  write_image(path("floats/a.npy"), frame);
  ASSERT_EQ(run("superres floats -o out --device cpu").status, 0);
  EXPECT_TRUE(same_bits(read_image(path("out/a.npy")), enlarge(Device::cpu(), {}, {frame})[0]));
}

TEST_F(SuperresCommand, TheFramesBeforeABadOneGetTheirResults) {
  for (const ImageFormat& format : {ImageFormat{31, 20}, ImageFormat{30, 20, SampleType::u16}}) {
    write_image(path("in") / name_of(4), make_image(format, [](int, int, int) { return 0; }));
    const Outcome outcome = run("superres in -o out --device cpu");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, testing::HasSubstr(name_of(4)));
    expect_results(enlarge(Device::cpu(), {}, clip_));

    fs::remove_all(path("out"));
  }
}

TEST_F(SuperresCommand, FewerChannelsAreWidenedAndMoreBeginANewClip) {
  const auto as = [&](Channels channels, int frame, int tint, int alpha = 255) {
    return make_image({30, 20, SampleType::u8, channels}, [&](int x, int y, int c) {
      return c == 3 ? alpha : std::max(0, clip_[frame].at<std::uint8_t>(x, y) - tint * c);
    });
  };
  const Clip saved = {clip_[0], as(Channels::rgb, 1, 9), clip_[2], as(Channels::rgba, 3, 9, 100),
                      as(Channels::rgb, 3, 5)};
  for (std::size_t i = 0; i < saved.size(); ++i) {
    write_image(path("in") / name_of(i), saved[i]);
  }
  ASSERT_EQ(run("superres in -o out --device cpu").status, 0);
  Clip expected;
  for (const Clip& clip : {Clip{saved[0]}, Clip{saved[1], as(Channels::rgb, 2, 0)},
                           Clip{saved[3], as(Channels::rgba, 3, 5)}}) {
    expected.append_range(enlarge(Device::cpu(), {}, clip));
  }
  expect_results(expected);
}

TEST_F(SuperresCommand, NothingIsWrittenIfAResultWouldReplaceAnInput) {
  const fs::path last = path("in") / name_of(3);
  for (const char* folder : {"from", "to", "own"}) {
    fs::create_directory(path(folder));
  }
  fs::copy(path("in") / name_of(0), path("from"));
  fs::create_symlink(last, path("from") / name_of(3));
  fs::create_symlink(last, path("to") / name_of(3));
  fs::copy(last, path("own/00000.png"));
  for (const char* arguments : {"from -o in", "in -o to", "own/00000.png -o own"}) {
    const Outcome outcome = run(std::string("superres ") + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, testing::HasSubstr(".png is an input"));
  }
  EXPECT_FALSE(exists(path("to") / name_of(0)));
  EXPECT_TRUE(same_bits(read_image(path("in") / name_of(0)), clip_[0]));
  EXPECT_TRUE(same_bits(read_image(last), clip_[3]));
  EXPECT_TRUE(same_bits(read_image(path("own/00000.png")), clip_[3]));
}

TEST_F(SuperresCommand, ABlursWidthAloneSetsItsTaps) {
  ASSERT_EQ(run("superres in -o out --device cpu --blur-sigma 0.9").status, 0);
  expect_results(enlarge(Device::cpu(), {.blur_size = 7, .blur_sigma = 0.9}, clip_));
}

TEST_F(SuperresCommand, TheHelpStatesTheFormats) {
  EXPECT_THAT(run("superres --help").output,
              testing::AllOf(testing::HasSubstr(".npy"), testing::HasSubstr("8-bit RGB")));
}

TEST_F(SuperresCommand, FailsWithOneLineAndMakesNoFolder) {
  fs::create_directory(path("empty"));
  for (const auto& [arguments, status, cause] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"empty -o out", 1, "empty"},
           {"missing -o out", 1, "missing"},
           {"in -o in/.", 2, "is the input"},
           {"in -o out --scale 1", 2, "scale is 1"},
           {"in -o out --flow-method nv", 2, "nv"}}) {
    const Outcome outcome = run("superres " + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("haliflow: [^\n]*" + cause + "[^\n]*\n"));
    EXPECT_FALSE(exists(path("out")));
  }
}

}  // namespace
}  // namespace haliflow::test
