#include <cstdint>
#include <cstdio>
#include <cstdlib>

#ifdef HALIFLOW_WITH_JPEG
#include <jpeglib.h>
#endif

#include "tests/io/read_frames.h"
#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using Jpeg = FolderTest;

#ifdef HALIFLOW_WITH_JPEG

struct JpegOptions {
  J_COLOR_SPACE stored_as = JCS_YCbCr;
  bool progressive = false;
  bool adobe_marker = true;
  std::vector<std::string> app1 = {};
};

/// Four channels are taken as inks.
std::string jpeg(const Pixels& pixels, const JpegOptions& options = {}) {
  const Image image = image_of(pixels);
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{};
  encoder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&encoder);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &data, &size);
  encoder.image_width = image.width();
  encoder.image_height = image.height();
  encoder.input_components = channel_count(image.channels());
  encoder.in_color_space = image.channels() == grey  ? JCS_GRAYSCALE
                           : image.channels() == rgb ? JCS_RGB
                                                     : JCS_CMYK;
  jpeg_set_defaults(&encoder);
  jpeg_set_colorspace(&encoder, options.stored_as);
  jpeg_set_quality(&encoder, 100, TRUE);
  encoder.optimize_coding = TRUE;
  encoder.write_Adobe_marker &= static_cast<int>(options.adobe_marker);
  if (options.progressive) {
    jpeg_simple_progression(&encoder);
  }
  jpeg_start_compress(&encoder, TRUE);
  for (const std::string& marker : options.app1) {
    jpeg_write_marker(&encoder, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(marker.data()),
                      marker.size());
  }
  for (int y = 0; y < image.height(); ++y) {
    JSAMPROW row = &image.at<JSAMPLE>(0, y);
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  std::string bytes(data, data + size);
  std::free(data);
  return bytes;
}

/// Flat squares of 8 pixels, which JPEG keeps exactly at its best quality.
Pixels squares(Channels channels) {
  const Pixels values = random_pixels({3, 2, u8, channels}, 255);
  return make_pixels({21, 13, u8, channels},
                     [&](int x, int y, int c) { return values.at(x / 8, y / 8, c); });
}

Pixels flat(Channels channels, const std::vector<float>& colour) {
  return make_pixels({9, 9, u8, channels}, [&](int, int, int c) { return colour[c]; });
}

std::string exif(std::uint16_t orientation, std::endian order) {
  return "Exif\0\0"s + exif_data(orientation, order);
}

TEST_F(Jpeg, ReadsBaselineAndProgressive) {
  for (const bool progressive : {false, true}) {
    EXPECT_EQ(read(jpeg(squares(grey), {JCS_GRAYSCALE, progressive})), squares(grey));
    EXPECT_EQ(read(jpeg(squares(rgb), {JCS_RGB, progressive})), squares(rgb));
    const Pixels red = flat(rgb, {254, 0, 0});  // exactly (76, 85, 255) in YCbCr
    EXPECT_EQ(read(jpeg(red, {JCS_YCbCr, progressive})), red);
  }
}

TEST_F(Jpeg, MixesInks) {
  EXPECT_EQ(read(jpeg(flat(rgba, {255, 100, 0, 51}), {JCS_CMYK})), flat(rgb, {51, 20, 0}));
  EXPECT_EQ(read(jpeg(flat(rgba, {1, 255, 255, 255}), {JCS_YCCK})), flat(rgb, {1, 255, 255}));
  EXPECT_EQ(
      read(jpeg(flat(rgba, {0, 155, 255, 204}), {.stored_as = JCS_CMYK, .adobe_marker = false})),
      flat(rgb, {51, 20, 0}));
}

TEST_F(Jpeg, AppliesTheExifOrientation) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    for (int orientation = 1; orientation <= 8; ++orientation) {
      const JpegOptions options = {.stored_as = JCS_RGB, .app1 = {"XMP", exif(orientation, order)}};
      EXPECT_EQ(read(jpeg(squares(rgb), options)), as_displayed(squares(rgb), orientation));
    }
  }
}

TEST_F(Jpeg, IsTurnedAsAClipOfOneFrameToo) {
  const JpegOptions options = {.stored_as = JCS_RGB, .app1 = {exif(6, std::endian::big)}};
  EXPECT_THAT(read_frames(save(jpeg(squares(rgb), options), "photo.JPG")).pixels,
              testing::ElementsAre(as_displayed(squares(rgb), 6)));
}

TEST_F(Jpeg, IgnoresDamagedExif) {
  for (const std::string& marker :
       {exif(9, std::endian::big), exif(6, std::endian::big).substr(0, 30),
        "Exif\0\0II*\0\xFF\xFF\xFF\xFF"s}) {
    EXPECT_EQ(read(jpeg(squares(rgb), {.stored_as = JCS_RGB, .app1 = {marker}})), squares(rgb));
  }
}

TEST_F(Jpeg, AllowsPaddingButNotMissingData) {
  const std::string file = jpeg(random_pixels({32, 32, u8, rgb}, 255));
  const std::string body = file.substr(0, file.size() - 2);
  const std::string end = "\xFF\xD9";
  EXPECT_EQ(read(body + std::string(8, '\0') + end + "trailer"), read(file));
  EXPECT_THAT(refusal(body + std::string(100, 'x') + end), HasSubstr("invalid JPEG"));
  EXPECT_THAT(refusal(body.substr(0, body.size() - 100) + end), HasSubstr("invalid JPEG"));
  EXPECT_THAT(refusal(body.substr(0, body.size() - 100)), HasSubstr("truncated"));
}

TEST_F(Jpeg, IsRefusedFromItsHeader) {
  std::string file = jpeg(squares(rgb));
  file.replace(file.find("\xFF\xC0") + 5, 4, packed({30000, 30000}, 16));
  EXPECT_THAT(refusal(file), HasSubstr("30000"));
}

TEST_F(Jpeg, SurvivesDamage) {
  expect_survives_damage(jpeg(squares(rgb), {.app1 = {exif(6, std::endian::little)}}));
  expect_survives_damage(jpeg(squares(rgba), {JCS_YCCK, true}));
}

#else

TEST_F(Jpeg, IsSaidToBeLeftOut) {
  EXPECT_THAT(refusal("\xFF\xD8\xFF\xE0"), HasSubstr("HALIFLOW_WITH_JPEG"));
}

#endif

}  // namespace
}  // namespace haliflow::io_test
