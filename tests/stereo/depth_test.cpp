// What is made of a disparity map: files, pictures, error rates, depth and points.

#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using test::is_refused_with;

Image map_of(int width, const std::vector<float>& values, SampleType type = f32) {
  return image_of({{width, static_cast<int>(values.size()) / width, type}, values});
}

using DisparityFiles = FolderTest;

TEST_F(DisparityFiles, PfmRunsBottomUpWithInfinityForUnknown) {
  write_disparity(path("d.PFM"), map_of(2, {1, -2.5F, kNaN, 0}));
  EXPECT_EQ(contents_of(path("d.PFM")),
            "Pf\n2 2\n-1\n" + bytes_of<float>({kInfinity, 0, 1, -2.5F}));
}

TEST_F(DisparityFiles, KittiCountsIn256thsAndKeepsZeroKnown) {
  write_disparity(path("d.png"), map_of(4, {1.5F, kNaN, 0, 255}));
  EXPECT_THAT(pixels_of(read_image(path("d.png"))).samples, testing::ElementsAre(384, 0, 1, 65280));
  for (const float value : {-0.5F, 256.0F}) {
    EXPECT_THAT(
        file_error_of(path("e.png"), [&] { write_disparity(path("e.png"), map_of(1, {value})); }),
        HasSubstr("use .pfm"));
  }
  EXPECT_THAT(file_names(), testing::ElementsAre("d.png"));
}

TEST_F(DisparityFiles, TheSkyIsUnknownInKittiDepthButMillimetresAreRefused) {
  write_depth(path("z.png"), map_of(3, {1, 2, 300}));
  EXPECT_THAT(pixels_of(read_image(path("z.png"))).samples, testing::ElementsAre(256, 512, 0));
  EXPECT_THAT(
      file_error_of(path("z.png"), [&] { write_depth(path("z.png"), map_of(3, {1, 300, 300})); }),
      HasSubstr("use .pfm"));
}

TEST_F(DisparityFiles, EachFormatReadsBack) {
  const Image map = map_of(2, {1.25F, kNaN, 7, 200});
  for (const char* name : {"d.pfm", "d.png", "d.npy"}) {
    write_disparity(path(name), map);
    EXPECT_EQ(pixels_of(read_disparity(path(name))), pixels_of(map)) << name;
  }
}

TEST_F(DisparityFiles, GreysInColourAreScaledAndColoursAreRefused) {
  write_image(path("d.png"), image_of({{2, 1, u8, rgb}, {0, 0, 0, 10, 10, 10}}));
  EXPECT_EQ(pixels_of(read_disparity(path("d.png"), 4)), pixels_of(map_of(2, {kNaN, 2.5F})));
  write_image(path("d.png"), image_of({{1, 1, u8, rgb}, {10, 10, 11}}));
  EXPECT_THAT(file_error_of(path("d.png"), [&] { read_disparity(path("d.png")); }),
              HasSubstr("colour"));
}

TEST_F(DisparityFiles, ACloudHasTheValidPixelsThatHaveADepth) {
  const StereoCamera camera{
      .focal_length = 100, .baseline = 2, .principal_y = -1, .disparity_offset = 1};
  const Image left = image_of({{3, 1, u8, bgr}, {1, 2, 3, 4, 5, 6, 7, 8, 9}});
  write_point_cloud(path("c.ply"), map_of(3, {3, 3, -1}), camera, left,
                    map_of(3, {255, 0, 255}, u8));
  EXPECT_EQ(contents_of(path("c.ply")),
            "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\n"
            "property float y\nproperty float z\nproperty uchar red\nproperty uchar green\n"
            "property uchar blue\nend_header\n" +
                bytes_of<float>({-0.5F, 0.5F, 50}) + "\3\2\1");
}

TEST(Depth, IsUnknownAtAndBeyondInfinity) {
  const Image disparity = map_of(4, {4, 0, -1, kNaN});
  EXPECT_EQ(pixels_of(depth_from_disparity(disparity, {100, 0.5})),
            pixels_of(map_of(4, {12.5F, kNaN, kNaN, kNaN})));
  EXPECT_THAT([&] { depth_from_disparity(disparity, {100}); }, is_refused_with("baseline"));
}

TEST(BadPixelRate, CountsUnknownResultsWhereTheMaskIsBrightest) {
  const Image truth = map_of(5, {10, 10, 10, kNaN, 10});
  const Image found = map_of(5, {12, 12.5F, kNaN, 0, 0});
  EXPECT_EQ(bad_pixels(found, truth).percent, 75);
  const BadPixels masked = bad_pixels(found, truth, map_of(5, {255, 255, 128, 255, 0}, u8));
  EXPECT_EQ(masked.percent, 50);
  EXPECT_EQ(masked.pixels, 2);
  EXPECT_THAT([&] { bad_pixels(found, truth, map_of(5, {0, 0, 0, 0, 0}, u8)); },
              is_refused_with("no known pixel"));
  EXPECT_THAT([&] { bad_pixels(found, map_of(1, {1})); }, is_refused_with("truth", "1x1", "5x1"));
}

TEST(DisparityPicture, RunsFromBlueToRedWithBlackForUnknown) {
  EXPECT_THAT(pixels_of(disparity_picture(map_of(3, {-3, 9, kNaN}))).samples,
              testing::ElementsAre(40, 30, 120, 170, 20, 10, 0, 0, 0));
}

}  // namespace
}  // namespace haliflow::io_test
