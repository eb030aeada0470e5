// Short files whose headers claim images that would not fit in memory.

#include <sys/resource.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cstdint>
#include <fstream>
#include <map>

#ifdef HALIFLOW_WITH_TIFF
#include <tiffio.h>
#endif

#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using std::to_string;
using std::uint16_t;
using std::uint32_t;
constexpr std::endian kBig = std::endian::big;

/// The process may map only 500 MB more, even of memory that it never touches.
class MemoryCap {
 public:
  MemoryCap() {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &previous_);
    const rlimit limit = {pages * getpagesize() + 500'000'000, previous_.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
  }
  ~MemoryCap() { setrlimit(RLIMIT_AS, &previous_); }

 private:
  rlimit previous_{};
};

class HugeHeader : public FolderTest {
 protected:
  /// `header` gives the start of a file, for a width and a height.
  void expect_refused(const std::function<std::string(uint32_t, uint32_t)>& header,
                      Reader reader = read_image) const {
    const auto refusal_of = [&](uint32_t width, uint32_t height) {
      const MemoryCap cap;
      return refusal(header(width, height) + std::string(2000, '1'), reader);
    };
    EXPECT_THAT(refusal_of(60000, 60000), HasSubstr("60000x60000"));
    EXPECT_THAT(refusal_of(32768, 32768), HasSubstr("128 megapixels"));
    EXPECT_THAT(refusal_of(16384, 8192), HasSubstr("truncated"));
  }
};

TEST_F(HugeHeader, Flo) {
  expect_refused([](uint32_t width, uint32_t height) { return "PIEH" + bytes_of({width, height}); },
                 read_flow);
}

TEST_F(HugeHeader, PgmPpmAndPfm) {
  for (const std::string signature : {"P2 ", "P3 ", "P5 ", "P6 ", "Pf ", "PF "}) {
    SCOPED_TRACE(signature);
    expect_refused([&](uint32_t width, uint32_t height) {
      return signature + to_string(width) + " " + to_string(height) + " 65535\n";
    });
  }
}

TEST_F(HugeHeader, Npy) {
  for (const int channels : {2, 3}) {
    const auto header = [&](uint32_t width, uint32_t height) {
      const std::string text = "{'descr': '<f4', 'fortran_order': False, 'shape': (" +
                               to_string(height) + ", " + to_string(width) + ", " +
                               to_string(channels) + ")}\n";
      return "\x93NUMPY\1\0"s + bytes_of({static_cast<uint16_t>(text.size())}) + text;
    };
    expect_refused(header, channels == 2 ? read_flow : read_image);
  }
}

TEST_F(HugeHeader, Png) {
  const auto header = [](uint32_t width, uint32_t height) {
    const std::string deep_rgb = "IHDR" + bytes_of({width, height}, kBig) + "\x10\2\0\0\0"s;
    const uint32_t crc = crc32(0, reinterpret_cast<const Bytef*>(deep_rgb.data()), deep_rgb.size());
    return "\x89PNG\r\n\x1A\n\0\0\0\x0D"s + deep_rgb + bytes_of({crc, 2000U}, kBig) + "IDAT";
  };
  expect_refused(header);
  expect_refused(header, read_flow);
}

#ifdef HALIFLOW_WITH_JPEG
TEST_F(HugeHeader, Jpeg) {
  const auto segment = [](char marker, const std::string& body) {
    return "\xFF"s + marker + bytes_of({static_cast<uint16_t>(body.size() + 2)}, kBig) + body;
  };
  for (const bool progressive : {false, true}) {
    expect_refused([&](uint16_t width, uint16_t height) {
      const std::string four_inks = "\4\1\x11\0\2\x11\0\3\x11\0\4\x11\0"s;
      return "\xFF\xD8" + segment('\xDB', '\0' + std::string(64, 1)) +
             segment(progressive ? '\xC2' : '\xC0',
                     '\x08' + bytes_of({height, width}, kBig) + four_inks) +
             segment('\xDA', "\4\1\0\2\0\3\0\4\0\0"s + (progressive ? '\0' : '\x3F') + '\0');
    });
  }
}
#endif

#ifdef HALIFLOW_WITH_TIFF
constexpr std::array kTiffCompressions = {
    COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZW,
    COMPRESSION_JPEG, COMPRESSION_LZMA,     COMPRESSION_ZSTD};

TEST_F(HugeHeader, Tiff) {
  for (const uint32_t compression : kTiffCompressions) {
    for (const bool tiled : {false, true}) {
      SCOPED_TRACE("compression " + to_string(compression) + (tiled ? ", tiled" : ""));
      expect_refused([&](uint32_t width, uint32_t height) {
        // One block, which runs far past the end.
        std::map<uint16_t, uint32_t> tags = {{TIFFTAG_IMAGEWIDTH, width},
                                             {TIFFTAG_IMAGELENGTH, height},
                                             {TIFFTAG_BITSPERSAMPLE, 8},
                                             {TIFFTAG_COMPRESSION, compression},
                                             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                                             {TIFFTAG_SAMPLESPERPIXEL, 4}};
        tags[tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS] = 200;
        tags[tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS] = 1U << 29;
        if (tiled) {
          tags.insert({{TIFFTAG_TILEWIDTH, width}, {TIFFTAG_TILELENGTH, height}});
        }
        std::string bytes = "II*\0\x08\0\0\0"s + bytes_of({static_cast<uint16_t>(tags.size())});
        for (const auto& [tag, value] : tags) {
          bytes += bytes_of({tag, uint16_t{TIFF_LONG}}) + bytes_of({1U, value});
        }
        return bytes + bytes_of({0U});
      });
    }
  }
}

TEST_F(HugeHeader, TiffMayCompressAsWellAsItCan) {
  std::vector<std::uint8_t> black(4096 * 4096);
  for (const int compression : kTiffCompressions) {
    TIFF* tiff = TIFFOpen(path("black.tif").c_str(), "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 4096);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 4097);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 4096);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    TIFFWriteEncodedStrip(tiff, 0, black.data(), black.size());
    TIFFWriteEncodedStrip(tiff, 1, black.data(), 4096);
    TIFFClose(tiff);
    EXPECT_EQ(read_image(path("black.tif")).height(), 4097) << "compression " << compression;
  }
}
#endif

#ifdef HALIFLOW_WITH_FFMPEG
TEST_F(HugeHeader, Bmp) {
  expect_refused([](uint32_t width, uint32_t height) {
    return "BM" + bytes_of({2054U, 0U, 54U, 40U, width, height}) + bytes_of<uint16_t>({1, 32}) +
           std::string(24, '\0');
  });
}
#endif

}  // namespace
}  // namespace haliflow::io_test
