#include "tests/command/fixture.h"
#include "tests/support/devices.h"
#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using io_test::contents_of;
using testing::HasSubstr;

class Command : public CommandTest {
 protected:
  Command() {
    write_image(path("a.png"), pair_.first);
    write_image(path("b.png"), pair_.second);
    write_flow(path("truth.flo"), pair_.truth);
  }

  const scenes::Pair pair_ = scenes::render(scenes::typical_scene(96, 64));
};

TEST_F(Command, WritesWhatTheLibraryComputesOnEachDevice) {
  for (const Device& device : Device::all()) {
    const Outcome outcome =
        run("flow a.png b.png -o out.flo --picture out.png --truth truth.flo --device " +
            device.name());
    const Image flow = TvL1(device).compute(pair_.first, pair_.second);
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_TRUE(same_bits(read_flow(path("out.flo")), flow));
    EXPECT_TRUE(same_bits(read_image(path("out.png")), flow_picture(flow)));
    const std::string prefix = "endpoint error: ";
    ASSERT_THAT(outcome.output, testing::StartsWith(prefix));
    EXPECT_NEAR(std::stod(outcome.output.substr(prefix.size())), distance(flow, pair_.truth), 1e-4);
  }
}

TEST_F(Command, TakesAGreyAndAColourImageWhateverTheirExtensions) {
  write_image(path("colour.PNG"),
              make_image({96, 64, SampleType::u8, Channels::rgb},
                         [&](int x, int y, int) { return pair_.second.at<std::uint8_t>(x, y); }));
  std::filesystem::rename(path("colour.PNG"), path("colour.JPG"));
  for (const std::string work : {"flow --method tvl1", "flow --method farneback",
                                 "flow --method brox", "stereo --disparities 8"}) {
    ASSERT_EQ(run(work + " --preset fast a.png b.png -o grey.npy").status, 0) << work;
    ASSERT_EQ(run(work + " --preset fast a.png colour.JPG -o mixed.npy").status, 0) << work;
    EXPECT_TRUE(contents_of(path("mixed.npy")) == contents_of(path("grey.npy"))) << work;
  }
}

TEST_F(Command, FlagsOverrideThePresetWhereverTheyStand) {
  ASSERT_EQ(
      run("flow --warps 2 --preset opencv a.png b.png -o out.NPY --method tvl1 --device cpu "
          "--threads 1 "
          "--initial-flow truth.flo --tau 0.2 --lambda 0.3 --theta 0.5 --levels 2 --epsilon 0.04 "
          "--iterations 21 --scale-step 0.6 --gamma 0.1 --median-spacing 2 --data-term texture")
          .status,
      0);
  const TvL1Options options{
      0.2, 0.3, 0.5, 2, 2, 0.04, 21, 0.6, 0.1, 2, DataTerm::texture, Resampling::corner};
  EXPECT_TRUE(
      same_bits(read_flow(path("out.NPY")),
                TvL1(Device::cpu(), options).compute(pair_.first, pair_.second, pair_.truth)));
}

TEST_F(Command, EachMethodTakesItsOwnFlags) {
  const auto expect_same = [&](const std::string& flags, FlowSolver solver) {
    ASSERT_EQ(run("flow a.png b.png -o out.flo --device cpu " + flags).status, 0) << flags;
    EXPECT_TRUE(same_bits(read_flow(path("out.flo")), solver.compute(pair_.first, pair_.second)))
        << flags;
  };
  expect_same(
      "--method farneback --reduced-levels 1 --shortest-side 20 --scale-step 0.5 --fast-pyramids "
      "true "
      "--window-size 020 --window gaussian --iterations 3 --poly-radius 7 --poly-sigma 1.5 "
      "--fills-flat-regions false",
      Farneback(Device::cpu(), {1, 20, 0.5, true, 20, Window::gaussian, 3, 7, 1.5, false}));
  expect_same(
      "--method brox --alpha 0.1 --gamma 7 --scale-step 0.6 --levels 3 --warps 2 "
      "--inner-iterations 4 --sweeps 6 "
      "--relaxation 1.7 --normalises false --median-spacing 1",
      Brox(Device::cpu(), {0.1, 7, 0.6, 3, 2, 4, 6, 1.7, false, 1}));
}

TEST_F(Command, WritesTheMaskAndTheWarpedImage) {
  ASSERT_EQ(run("flow a.png b.png -o out.flo --mask mask.png --device cpu").status, 0);
  ASSERT_EQ(run("warp b.png out.flo -o warped.png --device cpu").status, 0);
  ASSERT_EQ(run("warp b.png out.flo -o warped.npy --device cpu").status, 0);
  const Image forward = read_flow(path("out.flo"));
  Warper warper(Device::cpu());
  const Image backward = TvL1(Device::cpu()).compute(pair_.second, pair_.first);
  EXPECT_TRUE(same_bits(read_image(path("mask.png")), warper.consistency_mask(forward, backward)));
  EXPECT_TRUE(same_bits(read_image(path("warped.png")), warper.warp(pair_.second, forward)));
  EXPECT_TRUE(same_bits(read_image(path("warped.npy")), read_image(path("warped.png"))));
}

TEST_F(Command, TheMaskFollowsAnInitialFlow) {
  const auto far = scenes::render({.width = 160, .height = 60, .background = {20, 0}});
  write_image(path("a.png"), far.first);
  write_image(path("b.png"), far.second);
  write_flow(path("seed.flo"), far.truth);
  ASSERT_EQ(
      run("flow a.png b.png -o out.flo --mask mask.png --levels 1 --initial-flow seed.flo").status,
      0);
  const Image mask = read_image(path("mask.png"));
  EXPECT_EQ(mask.at<std::uint8_t>(70, 30), 255);
  EXPECT_EQ(mask.at<std::uint8_t>(155, 30), 0);
}

TEST_F(Command, ListsTheDevices) {
  const Outcome outcome = run("devices");
  EXPECT_EQ(outcome.status, 0);
  for (const Device& device : Device::all()) {
    EXPECT_THAT(outcome.output, HasSubstr(device.name() + '\t' + device.description()));
  }
}

TEST_F(Command, BadInputFailsAndLeavesEveryFileAlone) {
  save(contents_of(path("a.png")).substr(0, 900), "cut.png");
  save("P5 40000 40000 255 ", "huge.pgm");
  save("P5 1 1 255 aP5 1 1 255 b", "pages.pgm");
  write_image(path("small.png"), pair_.first.crop(0, 0, 95, 64));
  write_flow(path("small.flo"), pair_.truth.crop(0, 0, 9, 9));
  const std::string outputs = " -o old.flo --picture new.png";
  expect_failure("flow a.png missing.png" + outputs, 1, "missing.png");
  expect_failure("flow 'two\nlines.png' b.png" + outputs, 1, "lines.png");
  expect_failure("flow cut.png b.png" + outputs, 1, "cut.png");
  expect_failure("flow huge.pgm b.png" + outputs, 1, "40000x40000");
  expect_failure("flow pages.pgm pages.pgm" + outputs, 1, "pages.pgm");
  expect_failure("flow a.png small.png" + outputs, 1, "small.png is 95x64");
  expect_failure("flow a.png b.png --truth small.flo" + outputs, 1, "small.flo is 9x9");
  expect_failure("flow a.png b.png --initial-flow small.flo" + outputs, 1, "small.flo is 9x9");
  expect_failure("warp a.png small.flo -o new.png", 1, "small.flo is 9x9");
  expect_failure("flow a.png b.png --device cuda:99" + outputs, 1, "GPU");
  expect_failure("flow a.png b.png -o old.flo --picture nowhere/new.png", 1, "nowhere");
}

TEST_F(Command, MisuseHasStatusTwo) {
  const std::string flow = "flow a.png b.png -o old.flo ";
  expect_failure("", 2, "subcommand");
  expect_failure("flow a.png b.png", 2, "--output");
  expect_failure(flow + "--scale-step 1.5", 2, "scale_step is 1.5");
  expect_failure(flow + "--warps many", 2, "many");
  expect_failure(flow + "--lambda nan", 2, "lambda");
  expect_failure(flow + "--preset best", 2, "best");
  expect_failure(flow + "--method sift", 2, "sift");
  expect_failure(flow + "--data-term colour", 2, "colour");
  expect_failure(flow + "--device gpu", 2, "gpu");
  expect_failure(flow + "--threads -1", 2, "threads");
  expect_failure(flow + "--unknown", 2, "--unknown");
  expect_failure(flow + "--epsilon ''", 2, "not a number");
  expect_failure(flow + "--method brox --tau 1", 2, "--tau is not an option of brox");
  expect_failure("flwo", 2, "flwo");
  expect_failure(flow + "--picture new.jpg", 2, "new.jpg");
  expect_failure("flow a.png b.png -o new.txt", 2, "new.txt");
}

TEST_F(Command, NeverOverwritesAnInputOrOneOutputWithTheOther) {
  expect_failure("flow a.png b.png -o ./b.png", 2, "is an input");
  expect_failure("warp b.png truth.flo -o b.png", 2, "is an input");
  expect_failure("flow a.png b.png -o old.flo --picture a.png", 2, "is an input");
  expect_failure("flow a.png b.png -o truth.flo --truth truth.flo", 2, "is an input");
  expect_failure("flow a.png b.png -o new.png --picture ./new.png", 2, "both");
}

}  // namespace
}  // namespace haliflow::test
