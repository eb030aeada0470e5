#include <cstdint>

#ifdef HALIFLOW_WITH_TIFF
#include <tiffio.h>
#endif

#include "tests/io/read_frames.h"
#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

#ifdef HALIFLOW_WITH_TIFF

struct Page {
  Pixels pixels;
  int bits = 8 * byte_count(pixels.format.type);
  int sample_format = pixels.format.type == f32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
  int photometric =
      channel_count(pixels.format.channels) < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
  int compression = COMPRESSION_NONE;
  bool planar = false;
  bool tiled = false;
  std::function<void(TIFF*)> more_tags = [](TIFF*) {};
};

std::function<void(TIFF*)> tag(std::uint32_t name, auto value) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, name, value); };
}

std::string encode_row(const std::vector<float>& samples, const Page& page) {
  if (page.bits % 8 != 0) {
    return packed(samples, page.bits);
  }
  std::string bytes;
  for (const float sample : samples) {
    if (page.sample_format != SAMPLEFORMAT_IEEEFP) {
      bytes += bytes_of({static_cast<std::int64_t>(sample)}).substr(0, page.bits / 8);
    } else {
      bytes += page.bits == 32 ? bytes_of({sample}) : bytes_of({double{sample}});
    }
  }
  return bytes;
}

constexpr int kBlockSide = 16;

/// The strip or tile at (left, top), with one plane or with all of them.
std::string encode_block(const Page& page, int left, int top, int plane) {
  const ImageFormat& format = page.pixels.format;
  const int right = page.tiled ? left + kBlockSide : format.width;
  const int bottom = page.tiled ? top + kBlockSide : std::min(top + kBlockSide, format.height);
  std::string bytes;
  for (int y = top; y < bottom; ++y) {
    std::vector<float> row;
    for (int x = left; x < right; ++x) {
      for (int c = plane; c < (page.planar ? plane + 1 : channel_count(format.channels)); ++c) {
        row.push_back(page.pixels.at(x % format.width, y % format.height, c));
      }
    }
    bytes += encode_row(row, page);
  }
  return bytes;
}

void write_page(TIFF* tiff, const Page& page) {
  const ImageFormat& format = page.pixels.format;
  const int samples = channel_count(format.channels);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, format.width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, format.height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, page.sample_format);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.photometric);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, page.compression);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
               page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, page.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, kBlockSide);
  if (page.tiled) {
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kBlockSide);
  }
  page.more_tags(tiff);
  const auto write = page.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  int index = 0;
  for (int plane = 0; plane < (page.planar ? samples : 1); ++plane) {
    for (int y = 0; y < format.height; y += kBlockSide) {
      for (int x = 0; x < format.width; x += page.tiled ? kBlockSide : format.width) {
        std::string block = encode_block(page, x, y, plane);
        ASSERT_GT(write(tiff, index++, block.data(), block.size()), 0);
      }
    }
  }
  ASSERT_EQ(TIFFWriteDirectory(tiff), 1);
}

class Tiff : public FolderTest {
 protected:
  /// In `mode`, b is big-endian and 8 is BigTIFF.
  std::string tiff(const std::vector<Page>& pages, const char* mode = "w") const {
    TIFF* file = TIFFOpen(path("made.tif").c_str(), mode);
    for (const Page& page : pages) {
      write_page(file, page);
    }
    TIFFClose(file);
    return contents_of(path("made.tif"));
  }

  const Pixels small = random_pixels({5, 3}, 255);
};

/// Changes a tag of a little-endian file whose value is one 16-bit number, to a 32-bit one.
std::string with_tag(std::string file, std::uint16_t name, int value) {
  const std::size_t entry = file.rfind(bytes_of<std::uint16_t>({name, TIFF_SHORT, 1, 0}));
  return file.replace(entry + 2, 10, bytes_of<std::uint16_t>({TIFF_LONG}) + bytes_of({1, value}));
}

TEST_F(Tiff, ReadsEveryLayoutAtFullDepth) {
  std::mt19937 random(1);
  const auto pick = [&]<typename T>(std::initializer_list<T> all) {
    return all.begin()[random() % all.size()];
  };
  for (int trial = 0; trial < 200; ++trial) {
    const int bits = pick({8, 10, 12, 16, 32});
    const SampleType type = bits == 8 ? u8 : bits == 32 ? f32 : u16;
    const ImageFormat format = {pick({1, 16, 17, 37}), pick({1, 15, 33}), type,
                                pick({grey, rgb, rgba})};
    const Page page = {.pixels = random_pixels(format, (1 << std::min(bits, 20)) - 1, trial),
                       .bits = bits,
                       .compression = pick({COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS,
                                            COMPRESSION_ADOBE_DEFLATE}),
                       .planar = pick({false, true}),
                       .tiled = pick({false, true})};
    EXPECT_EQ(read(tiff({page}, pick({"wl", "wb", "wl8", "wb8"}))), page.pixels) << trial;
  }
}

TEST_F(Tiff, UndoesPredictors) {
  for (const SampleType type : {u16, f32}) {
    const Page page = {.pixels = random_pixels({9, 4, type, rgb}, 65535),
                       .compression = COMPRESSION_LZW,
                       .more_tags = tag(TIFFTAG_PREDICTOR, type == f32 ? PREDICTOR_FLOATINGPOINT
                                                                       : PREDICTOR_HORIZONTAL)};
    EXPECT_EQ(read(tiff({page})), page.pixels);
  }
}

TEST_F(Tiff, ConvertsOtherSamplesToFloat) {
  const Pixels signs = {{3, 1, f32}, {-100, 0, 100}};
  const Pixels large = {{2, 1, f32}, {1, 16'000'000}};
  const Pixels fractions = {{2, 1, f32}, {0.25, kNaN}};
  for (const char* mode : {"wl", "wb"}) {
    for (const int bits : {8, 12, 16, 32, 64}) {
      EXPECT_EQ(read(tiff({{signs, bits, SAMPLEFORMAT_INT}}, mode)), signs) << bits;
    }
    for (const int bits : {24, 32}) {
      EXPECT_EQ(read(tiff({{large, bits, SAMPLEFORMAT_UINT}}, mode)), large) << bits;
    }
    EXPECT_EQ(read(tiff({{fractions, 64}}, mode)), fractions);
  }
  EXPECT_THAT(refusal(tiff({{signs, 32, SAMPLEFORMAT_COMPLEXINT}})), HasSubstr("complex"));
}

TEST_F(Tiff, StretchesShallowGreyAndDropsItsAlpha) {
  EXPECT_EQ(read(tiff({{{{3, 1}, {1, 0, 1}}, 1}})), (Pixels{{3, 1}, {255, 0, 255}}));
  EXPECT_EQ(read(tiff({{{{3, 1}, {1, 0, 15}}, 4}})), (Pixels{{3, 1}, {17, 0, 255}}));
  for (const bool planar : {false, true}) {
    EXPECT_EQ(read(tiff({{.pixels = {{2, 1, u8, uv}, {1, 2, 3, 4}}, .planar = planar}})),
              (Pixels{{2, 1}, {1, 3}}));
  }
}

TEST_F(Tiff, InvertsMinIsWhite) {
  const auto inverted = [&](SampleType type, int bits, int compression = COMPRESSION_NONE) {
    return read(tiff({{.pixels = {{2, 1, type}, {0, 1}},
                       .bits = bits,
                       .photometric = PHOTOMETRIC_MINISWHITE,
                       .compression = compression}}));
  };
  EXPECT_EQ(inverted(u8, 1, COMPRESSION_CCITTFAX4), (Pixels{{2, 1}, {255, 0}}));
  EXPECT_EQ(inverted(u8, 8), (Pixels{{2, 1}, {255, 254}}));
  EXPECT_EQ(inverted(u16, 12), (Pixels{{2, 1, u16}, {4095, 4094}}));
  EXPECT_EQ(inverted(f32, 32), (Pixels{{2, 1, f32}, {1, 0}}));
}

TEST_F(Tiff, ReadsPalettes) {
  for (const int bits : {2, 4, 8, 16}) {
    for (const int scale : {1, 256, 257}) {
      std::vector<std::uint16_t> entries(2 + (1 << bits));
      for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i] = i * 10 % 256 * scale;
      }
      const auto palette = [&](TIFF* file) {
        TIFFSetField(file, TIFFTAG_COLORMAP, entries.data(), &entries[1], &entries[2]);
      };
      EXPECT_EQ(read(tiff({{.pixels = {{2, 1}, {3, 0}},
                            .bits = bits,
                            .photometric = PHOTOMETRIC_PALETTE,
                            .more_tags = palette}})),
                (Pixels{{2, 1, u8, rgb}, {30, 40, 50, 0, 10, 20}}));
    }
  }
}

TEST_F(Tiff, MixesInks) {
  EXPECT_EQ(read(tiff({{.pixels = {{1, 1, u16, rgba}, {0, 60535, 65535, 52428}},
                        .photometric = PHOTOMETRIC_SEPARATED}})),
            (Pixels{{1, 1, u16, rgb}, {13107, 1000, 0}}));
}

Page jpeg_page(bool tiled) {
  // This red is exactly (76, 85, 255) in YCbCr.
  return {
      .pixels = make_pixels({20, 20, u8, rgb}, [](int, int, int c) { return c == 0 ? 254 : 0; }),
      .photometric = PHOTOMETRIC_YCBCR,
      .compression = COMPRESSION_JPEG,
      .tiled = tiled,
      .more_tags = [](TIFF* file) {
        TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        TIFFSetField(file, TIFFTAG_JPEGQUALITY, 100);
      }};
}

TEST_F(Tiff, ReadsJpegButNotItsFiller) {
  for (const bool tiled : {false, true}) {
    std::string file = tiff({jpeg_page(tiled)});
    EXPECT_EQ(read(file), jpeg_page(tiled).pixels);
    file.replace(file.find("\xFF\xDA") + 14, 2, "\xFF\xD9");  // ends the first scan at once
    EXPECT_THAT(refusal(file), HasSubstr("Corrupt JPEG"));
  }
}

TEST_F(Tiff, AppliesTheOrientation) {
  const ImageFormat format = {5, 20, u8, rgb};
  const Pixels luma = random_pixels({5, 20}, 255);
  const Pixels greys = make_pixels(format, [&](int x, int y, int) { return luma.at(x, y); });
  const Pixels ycbcr =
      make_pixels(format, [&](int x, int y, int c) { return c == 0 ? luma.at(x, y) : 128; });
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const auto orient = tag(TIFFTAG_ORIENTATION, orientation);
    EXPECT_EQ(read(tiff({{.pixels = luma, .more_tags = orient}})), as_displayed(luma, orientation));
    const auto ycbcr_tags = [&](TIFF* file) {
      orient(file);
      TIFFSetField(file, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    };
    EXPECT_EQ(
        read(tiff({{.pixels = ycbcr, .photometric = PHOTOMETRIC_YCBCR, .more_tags = ycbcr_tags}})),
        as_displayed(greys, orientation));
  }
}

TEST_F(Tiff, RefusesStacks) {
  const auto described = [&](const char* text) {
    return tiff({{.pixels = small, .more_tags = tag(TIFFTAG_IMAGEDESCRIPTION, text)}});
  };
  EXPECT_THAT(refusal(tiff({{small}, {small}, {small}})), HasSubstr("stack of 3 pages"));
  EXPECT_THAT(refusal(described("ImageJ=1.54f\nimages=40\n")), HasSubstr("stack of 40 pages"));
  EXPECT_EQ(read(described("ImageJ=1.54f\nimages=1\n")), small);
  EXPECT_THAT(refusal(tiff({{small}, {small}}).substr(0, tiff({{small}}).size() + 4)),
              HasSubstr("truncated"));
}

TEST_F(Tiff, GivesItsPagesAsFrames) {
  const Pixels first = random_pixels({5, 3, u16}, 4095, 1);
  const Pixels second = random_pixels({5, 3, u16}, 4095, 2);
  const Page thumbnail = {.pixels = {{1, 1}, {0}},
                          .more_tags = tag(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE)};
  const fs::path stack = save(tiff({{first}, thumbnail, {second}}));
  EXPECT_EQ(FrameReader(stack).count(), 2);
  EXPECT_EQ(read_frames(stack), (Frames{{first, second}, {"00000", "00001"}, ""}));

  const std::size_t two_pages = tiff({{first}, {second}}).size();
  const Frames cut = read_frames(save(tiff({{first}, {second}, {first}}).substr(0, two_pages + 4)));
  EXPECT_EQ(cut.pixels, (std::vector{first, second}));
  EXPECT_THAT(cut.error, testing::ContainsRegex("frame 2 of .*truncated"));
}

TEST_F(Tiff, RefusesStacksWhosePagesAreNotOneSeries) {
  const auto error_with = [&](const char* description) {
    const Page described = {.pixels = small,
                            .more_tags = tag(TIFFTAG_IMAGEDESCRIPTION, description)};
    return read_frames(save(tiff({described, {small}}))).error;
  };
  EXPECT_EQ(error_with("ImageJ=1.54f\nimages=2\nslices=2\n"), "");
  EXPECT_THAT(error_with("ImageJ=1.54f\nimages=2\nchannels=2\n"), HasSubstr("hyperstack"));
  EXPECT_THAT(error_with("ImageJ=1.54f\nimages=40\n"), HasSubstr("claims 40 images"));
}

TEST_F(Tiff, SkipsThumbnails) {
  const Page thumbnail = {.pixels = {{1, 1}, {0}},
                          .more_tags = tag(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE)};
  EXPECT_EQ(read(tiff({{small}, thumbnail})), small);
  EXPECT_EQ(read(tiff({thumbnail, {small}, thumbnail})), small);
  EXPECT_EQ(read(tiff({thumbnail, {small}})), small);
}

TEST_F(Tiff, IsRefusedFromItsHeader) {
  const std::string strips = tiff({{small}});
  const std::string tiles =
      tiff({{.pixels = small, .compression = COMPRESSION_LZW, .tiled = true}});
  EXPECT_THAT(refusal(with_tag(strips, TIFFTAG_IMAGEWIDTH, 40000)), HasSubstr("40000"));
  EXPECT_THAT(refusal(with_tag(strips, TIFFTAG_IMAGEWIDTH, 30000)), HasSubstr("needs at least"));
  EXPECT_THAT(refusal(with_tag(tiles, TIFFTAG_TILEWIDTH, 1 << 26)), HasSubstr("tiles of"));
  EXPECT_THAT(refusal(with_tag(strips, TIFFTAG_SAMPLESPERPIXEL, 9)), HasSubstr("9 channels"));
}

TEST_F(Tiff, SurvivesDamage) {
  const Pixels colour = random_pixels({3, 2, u16, rgb}, 4095);
  expect_survives_damage(tiff({{colour, 12}}));
  expect_survives_damage(
      tiff({{.pixels = colour, .compression = COMPRESSION_LZW, .planar = true}}));
  expect_survives_damage(
      tiff({{.pixels = small, .compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true}}, "wb8"));
  expect_survives_damage(tiff({jpeg_page(false)}));
}

#else

using Tiff = FolderTest;

TEST_F(Tiff, IsSaidToBeLeftOut) {
  EXPECT_THAT(refusal("II*\0"s), HasSubstr("HALIFLOW_WITH_TIFF"));
}

#endif

}  // namespace
}  // namespace haliflow::io_test
