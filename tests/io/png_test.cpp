#include <png.h>
#include <zlib.h>

#include <cstdint>

#include "tests/io/reference_png.h"
#include "tests/io/support.h"
#include "tests/support/shared_data.h"

namespace haliflow::io_test {
namespace {

using Png = FolderTest;

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  const std::uint32_t crc = crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return bytes_of({static_cast<std::uint32_t>(data.size())}, std::endian::big) + body +
         bytes_of({crc}, std::endian::big);
}

/// `fields` follow the size in the header, and `extra` chunks come before the pixels.
std::string png_of_rows(int width, int height, const std::string& fields, const std::string& extra,
                        const std::string& rows) {
  uLongf size = compressBound(rows.size());
  std::string deflated(size, '\0');
  compress(reinterpret_cast<Bytef*>(deflated.data()), &size,
           reinterpret_cast<const Bytef*>(rows.data()), rows.size());
  deflated.resize(size);
  return "\x89PNG\r\n\x1A\n" + chunk("IHDR", bytes_of({width, height}, std::endian::big) + fields) +
         extra + chunk("IDAT", deflated) + chunk("IEND", "");
}

/// A PNG of one row, whatever height it claims.
std::string png(char colour_type, char bits, int width, const std::vector<float>& samples,
                const std::string& extra = "", int height = 1) {
  return png_of_rows(width, height, {bits, colour_type, 0, 0, 0}, extra,
                     '\0' + packed(samples, bits));
}

TEST_F(Png, ReadsEveryColourTypeWithoutGamma) {
  const std::string gamma = chunk("gAMA", bytes_of({100000}, std::endian::big));
  for (const SampleType type : {u8, u16}) {
    const char bits = 8 * byte_count(type);
    for (const auto& [colour_type, channels] :
         {std::pair(PNG_COLOR_TYPE_GRAY, grey), std::pair(PNG_COLOR_TYPE_RGB, rgb),
          std::pair(PNG_COLOR_TYPE_RGBA, rgba)}) {
      const Pixels pixels = random_pixels({7, 1, type, channels}, (1 << bits) - 1);
      EXPECT_EQ(read(png(colour_type, bits, 7, pixels.samples, gamma)), pixels);
    }
    EXPECT_EQ(read(png(PNG_COLOR_TYPE_GA, bits, 2, {10, 0, 20, 99})),
              (Pixels{{2, 1, type}, {10, 20}}));
  }
}

TEST_F(Png, StretchesShallowGrey) {
  EXPECT_EQ(read(png(PNG_COLOR_TYPE_GRAY, 1, 2, {1, 0})), (Pixels{{2, 1}, {255, 0}}));
  EXPECT_EQ(read(png(PNG_COLOR_TYPE_GRAY, 2, 2, {1, 3})), (Pixels{{2, 1}, {85, 255}}));
  EXPECT_EQ(read(png(PNG_COLOR_TYPE_GRAY, 4, 2, {1, 15})), (Pixels{{2, 1}, {17, 255}}));
}

TEST_F(Png, ReadsPalettesAndTransparentColours) {
  const std::string palette = chunk("PLTE", "\1\2\3\4\5\6");
  for (const char bits : {1, 2, 4, 8}) {
    EXPECT_EQ(read(png(PNG_COLOR_TYPE_PALETTE, bits, 2, {1, 0}, palette)),
              (Pixels{{2, 1, u8, rgb}, {4, 5, 6, 1, 2, 3}}));
    EXPECT_EQ(read(png(PNG_COLOR_TYPE_PALETTE, bits, 2, {1, 0}, palette + chunk("tRNS", "\7"))),
              (Pixels{{2, 1, u8, rgba}, {4, 5, 6, 255, 1, 2, 3, 7}}));
  }
  EXPECT_EQ(read(png(PNG_COLOR_TYPE_GRAY, 8, 2, {5, 6}, chunk("tRNS", packed({5}, 16)))),
            (Pixels{{2, 1}, {5, 6}}));
  EXPECT_EQ(read(png(PNG_COLOR_TYPE_RGB, 8, 1, {1, 2, 3}, chunk("tRNS", packed({1, 2, 3}, 16)))),
            (Pixels{{1, 1, u8, rgba}, {1, 2, 3, 0}}));
}

TEST_F(Png, ReadsInterlacedRows) {
  const Pixels pixels = random_pixels({11, 9, u16}, 65535);
  std::string rows;
  for (const Pass& pass : kAdam7) {
    for (int y = pass.top; y < 9; y += pass.down) {
      rows += '\0';
      for (int x = pass.left; x < 11; x += pass.across) {
        rows += packed({pixels.at(x, y)}, 16);
      }
    }
  }
  EXPECT_EQ(read(png_of_rows(11, 9, {16, PNG_COLOR_TYPE_GRAY, 0, 0, 1}, "", rows)), pixels);
}

TEST_F(Png, AppliesTheExifOrientationBeforeOrAfterThePixels) {
  const Pixels pixels = random_pixels({3, 1, u16, rgb}, 65535);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = chunk("eXIf", exif_data(orientation, std::endian::big));
    std::string late = png(PNG_COLOR_TYPE_RGB, 16, 3, pixels.samples);
    late.insert(late.size() - chunk("IEND", "").size(), exif);
    EXPECT_EQ(read(late), as_displayed(pixels, orientation));
    EXPECT_EQ(read(png(PNG_COLOR_TYPE_RGB, 16, 3, pixels.samples, exif)),
              as_displayed(pixels, orientation));
  }
}

TEST_F(Png, RefusesAnimations) {
  const auto animation = [](int frames) {
    return png(PNG_COLOR_TYPE_GRAY, 8, 1, {9},
               chunk("acTL", bytes_of({frames, 0}, std::endian::big)));
  };
  EXPECT_THAT(refusal(animation(3)), HasSubstr("stack of 3"));
  EXPECT_EQ(read(animation(1)), (Pixels{{1, 1}, {9}}));
}

TEST_F(Png, IsRefusedFromItsHeader) {
  EXPECT_THAT(refusal(png(PNG_COLOR_TYPE_GRAY, 8, 2000000, {0})), HasSubstr("2000000"));
  EXPECT_THAT(refusal(png(PNG_COLOR_TYPE_RGBA, 16, 9000, {0}, "", 9000)),
              HasSubstr("needs at least"));
}

TEST_F(Png, RoundTripsOverFormatsAndStrides) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Channels channels = std::vector{grey, rgb, bgr, rgba, bgra}[trial % 5];
    const SampleType type = trial % 2 == 0 ? u8 : u16;
    const Pixels pixels =
        random_pixels({1 + trial, 1 + trial % 7, type, channels}, type == u8 ? 255 : 65535, trial);
    write_image(path("a.png"), scattered(pixels, random).view());

    ImageFormat format = pixels.format;
    format.channels = channels == bgr ? rgb : channels == bgra ? rgba : channels;
    EXPECT_EQ(pixels_of(read_image(path("a.png"))), make_pixels(format, [&](int x, int y, int c) {
                return pixels.at(x, y, format.channels != channels && c < 3 ? 2 - c : c);
              }));
  }
}

TEST_F(Png, CannotHoldFloats) {
  const auto write = [&] { write_image(path("a.png"), Image({1, 1, f32})); };
  EXPECT_THAT(file_error_of(path("a.png"), write), HasSubstr("f32 grey"));
}

TEST_F(Png, SurvivesDamage) {
  const std::string file = png(PNG_COLOR_TYPE_PALETTE, 4, 3, {0, 1, 0},
                               chunk("PLTE", "abcdef") + chunk("tEXt", "a\0b"s));
  expect_survives_damage(file);
  EXPECT_THAT(refusal(file.substr(0, file.size() - 1)), HasSubstr("truncated"));
}

TEST(PngSuite, ReadsToTheRightPixels) {
  const fs::path suite = test::shared_path("data/pngsuite");
  if (!fs::exists(suite)) {
    GTEST_SKIP() << suite << " is absent";
  }
  int files = 0;
  int twins = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(suite)) {
    const fs::path& file = entry.path();
    if (file.extension() != ".png") {
      continue;
    }
    ++files;
    const Pixels pixels = pixels_of(read_image(file));
    EXPECT_EQ(pixels, reference_png(contents_of(file))) << file;
    // A name's fourth letter is i if the image is interlaced, and n if not.
    if (std::string name = file.filename(); name[3] == 'i') {
      name[3] = 'n';
      if (fs::exists(suite / name)) {
        EXPECT_EQ(pixels, pixels_of(read_image(suite / name))) << file;
        ++twins;
      }
    }
  }
  EXPECT_GE(files, 160);
  EXPECT_GE(twins, 33);
}

}  // namespace
}  // namespace haliflow::io_test
