// The rules that every method keeps, for extraction.

#include "src/extract/job.h"
#include "tests/extract/fixture.h"
#include "tests/support/devices.h"
#include "tests/support/sanitizers.h"
#include "tests/support/usage.h"

namespace haliflow::test {
namespace {

namespace fs = std::filesystem;

class ExtractResults : public ExtractOnDevice {
 protected:
  ExtractResults() {
    job_.root = path("out");
    job_.settings.step = 1;
    job_.settings.save_type = extract::SaveType::flo;
    job_.settings.flow = FarnebackOptions{.reduced_levels = 0, .iterations = 2};
  }

  void add(const std::string& name, const std::vector<Image>& frames) {
    fs::create_directory(path(name));
    for (int i = 0; const Image& frame : frames) {
      const bool is_png = frame.type() == SampleType::u8 || frame.type() == SampleType::u16;
      write_image(path(name) / (std::to_string(i++) + (is_png ? ".png" : ".npy")), frame);
    }
    clips_.push_back({path(name), name});
  }

  void run_all(extract::Runner& runner) const {
    Tally tally;
    runner.run(clips_, tally);
    EXPECT_THAT(tally.failures, testing::IsEmpty());
  }

  void run_all() const {
    extract::Runner runner(job_, {device()}, 1);
    run_all(runner);
  }

  Image flow_of(const std::string& clip) const {
    return read_flow(job_.root / clip / "flow_00000.flo");
  }

  extract::Job job_;
  std::vector<extract::Clip> clips_;
};
RUN_ON_EACH_DEVICE(ExtractResults);

TEST_P(ExtractResults, AreAlikeForEveryDepthAndForGreyBesideColour) {
  using enum SampleType;
  using enum Channels;
  const std::vector<Image> frames = add_clip("scene", 2, 96, 64);
  const auto as = [&](int frame, SampleType type, double gain, Channels channels = grey) {
    return make_image({96, 64, type, channels}, [&](int x, int y, int) {
      return gain * frames[frame].at<std::uint8_t>(x, y);
    });
  };
  add("bytes", frames);
  add("colour first", {as(0, u8, 1, rgb), frames[1]});
  add("colour last", {frames[0], as(1, u8, 1, rgba)});
  add("words", {as(0, u16, 257), as(1, u16, 257, rgb)});
  add("twelve bits", {as(0, u16, 16), as(1, u16, 16)});
  add("floats", {as(0, f32, 1 / 255.0), as(1, f32, 1 / 255.0)});
  add("signed", {as(0, s16, 1), as(1, s16, 1)});
  for (const int shorter_side : {0, 48}) {
    job_.settings.new_short = shorter_side;
    job_.root = path("out" + std::to_string(shorter_side));
    run_all();
    EXPECT_TRUE(same_bits(flow_of("colour first"), flow_of("bytes")));
    EXPECT_TRUE(same_bits(flow_of("colour last"), flow_of("bytes")));
    for (const char* deep : {"words", "twelve bits", "floats", "signed"}) {
      // Only 8-bit frames are rounded after they are resized.
      EXPECT_LT(distance(flow_of(deep), flow_of(shorter_side == 0 ? "bytes" : "words")), 0.01)
          << deep << ' ' << shorter_side;
    }
  }
}

TEST_P(ExtractResults, OfStillClipsAreZeroAtSmallAndOddSizes) {
  std::mt19937 random(1);
  for (const auto& [width, height] : {std::pair{1, 1}, {17, 9}, {65, 33}, {641, 479}}) {
    add(std::to_string(width), std::vector(2, random_image({width, height}, random)));
  }
  for (const int level : {0, 255}) {
    add("flat" + std::to_string(level),
        std::vector(2, make_image({65, 33}, [&](int, int, int) { return level; })));
  }
  job_.settings.statistics = true;
  run_all();
  for (const extract::Clip& clip : clips_) {
    const Image flow = flow_of(clip.name);
    EXPECT_LT(distance(flow, uniform_flow(flow.width(), flow.height(), 0, 0)), 1e-4) << clip.name;
    EXPECT_THAT(io_test::contents_of(job_.root / (std::string(clip.name) + ".csv")),
                testing::Not(testing::ContainsRegex("nan|inf")));
  }
}

using ExtractResources = ExtractResults;
RUN_ON_EACH_DEVICE(ExtractResources);

TEST_P(ExtractResources, AreFlatOver10000FramesOfManySizesWhoseResultsStayTheSame) {
  watch(device());
  for (int width = 17; width > 7; --width) {
    const std::string name = std::to_string(width);
    add_clip(name, repeats(10, 2), width, 8);
    clips_.push_back({path(name), name});
  }
  job_.settings.save_type = extract::SaveType::csv;
  extract::Runner runner(job_, {device()}, 1);
  run_all(runner);
  const Tree first = results("out");
  const Usage early = usage();
  for (int round = repeats(99, 2); round > 0; --round) {
    run_all(runner);
  }
  expect_flat_since(early);
  EXPECT_EQ(first.size(), 10);
  EXPECT_TRUE(results("out") == first);
}

using ExtractFaults = ExtractResults;
RUN_ON_EACH_DEVICE(ExtractFaults);

TEST_P(ExtractFaults, MemoryMayRunOutAtEachStepAndOnlyThatClipFails) {
  watch(device());
  add("a", add_clip("scene", 2, 24, 18));
  add("b", add_clip("scene", 2, 24, 18));
  job_.settings.new_short = 12;
  run_all();
  const Tree expected = results("out");
  for (int step = 0;; ++step) {
    fs::remove_all(job_.root);
    extract::Runner runner(job_, {device()}, 1);
    Tally tally;
    {
      const Shortage shortage(step);
      runner.run(clips_, tally);
      if (!shortage.has_struck()) {
        EXPECT_GT(step, 5);
        break;
      }
    }
    EXPECT_THAT(tally.failures, ElementsAre(testing::ContainsRegex("MiB on|out of memory")))
        << step;
    run_all(runner);
    ASSERT_TRUE(results("out") == expected) << step;
  }
}

}  // namespace
}  // namespace haliflow::test
