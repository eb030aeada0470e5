#include "tests/command/fixture.h"
#include "tests/stereo/support.h"

namespace haliflow::test {
namespace {

class StereoCommand : public CommandTest {
 protected:
  StereoCommand() {
    write_image(path("l.png"), pair_.left);
    write_image(path("r.png"), pair_.right);
    write_disparity(path("truth.png"), pair_.truth);
    write_image(path("m0.png"), top_half_);
  }

  const StereoPair pair_ = stereo_pair(96, 64);
  const Image top_half_ = make_image({96, 64}, [](int, int y, int) { return y < 32; });
};

TEST_F(StereoCommand, WritesWhatTheLibraryComputesOnEachDevice) {
  for (const Device& device : Device::all()) {
    const Outcome outcome = run(
        "stereo l.png r.png -o d.pfm --disparities 24 --picture p.png --mask m.png --truth "
        "truth.png --truth-mask m0.png --depth z.npy --cloud c.ply --focal-length 90 --baseline 3 "
        "--principal-x 7 --disparity-offset 2 --device " +
        device.name());
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const StereoResult result = Csbp(device, {.disparities = 24}).compute(pair_.left, pair_.right);
    const StereoCamera camera{90, 3, 7, std::nullopt, 2};
    EXPECT_TRUE(same_bits(read_disparity(path("d.pfm")), result.disparity));
    EXPECT_TRUE(same_bits(read_image(path("p.png")), disparity_picture(result.disparity)));
    EXPECT_TRUE(same_bits(read_image(path("m.png")), result.valid));
    EXPECT_TRUE(
        same_bits(read_image(path("z.npy")), depth_from_disparity(result.disparity, camera)));
    write_point_cloud(path("own.ply"), result.disparity, camera, pair_.left, result.valid);
    EXPECT_EQ(io_test::contents_of(path("c.ply")), io_test::contents_of(path("own.ply")));
    const BadPixels bad = bad_pixels(result.disparity, pair_.truth, top_half_);
    const std::string prefix = "bad pixels: ";
    ASSERT_THAT(outcome.output, testing::StartsWith(prefix));
    EXPECT_NEAR(std::stod(outcome.output.substr(prefix.size())), bad.percent, 0.01);
    EXPECT_THAT(outcome.output, testing::HasSubstr(" " + std::to_string(bad.pixels) + " "));
  }
}

TEST_F(StereoCommand, FlagsOverrideThePresetAndTheRecommendation) {
  ASSERT_EQ(run("stereo l.png r.png -o d.npy --device cpu --preset opencv --recommended --planes 2 "
                "--min-disparity -3 --messages float32 --cost census --subpixel true")
                .status,
            0);
  CsbpOptions options = CsbpOptions::opencv().recommended_for(96, 64);
  options.planes = 2;
  options.min_disparity = -3;
  options.messages = MessageType::float32;
  options.cost = MatchCost::census;
  options.subpixel = true;
  EXPECT_TRUE(same_bits(read_disparity(path("d.npy")),
                        Csbp(Device::cpu(), options).compute(pair_.left, pair_.right).disparity));
}

TEST_F(StereoCommand, SaysWhenTheTruthIsOutOfRange) {
  const std::string start = "stereo l.png r.png -o d.pfm --disparities 24 --truth truth.png";
  EXPECT_EQ(run(start).errors, "");
  EXPECT_THAT(run(start + " --truth-scale 1").errors, testing::HasSubstr("100% of the truth"));
}

TEST_F(StereoCommand, FailsWithOneLineAndChangesNothing) {
  write_image(path("small.png"), pair_.left.crop(0, 0, 9, 7));
  const std::string start = "stereo l.png r.png --disparities 24 ";
  expect_failure("stereo l.png r.png -o d.pfm", 2, "--disparities");
  expect_failure(start + "-o d.pfm --levels 9", 2, "levels is 9");
  expect_failure(start + "-o d.flo", 2, ".pfm");
  expect_failure(start + "-o l.png", 2, "is an input");
  expect_failure(start + "-o d.pfm --cloud c.ply --baseline 1", 2, "--focal-length");
  expect_failure(start + "-o d.pfm --depth z.pfm --baseline -1 --focal-length 9", 2, "baseline");
  expect_failure("stereo l.png small.png --disparities 24 -o d.pfm", 1, "small.png is 9x7");
  expect_failure(start + "-o d.pfm --truth small.png", 1, "small.png is 9x7");
  expect_failure(start + "-o d.png --picture p.png --min-disparity -30", 1, "KITTI");
}

}  // namespace
}  // namespace haliflow::test
