#include "tests/io/reference_png.h"

#include <zlib.h>

#include <cstdlib>
#include <map>

namespace haliflow::io_test {
namespace {

/// Number `index` in a row of big-endian numbers of `bits` each.
int number(std::string_view bytes, int index, int bits) {
  int value = 0;
  for (int bit = index * bits; bit < (index + 1) * bits; ++bit) {
    value = 2 * value + ((bytes.at(bit / 8) >> (7 - bit % 8)) & 1);
  }
  return value;
}

/// The data of each type of chunk, joined.
std::map<std::string, std::string> chunks_of(std::string_view file) {
  std::map<std::string, std::string> chunks;
  for (file.remove_prefix(8); !file.empty(); file.remove_prefix(12 + number(file, 0, 32))) {
    chunks[std::string(file.substr(4, 4))] += file.substr(8, number(file, 0, 32));
  }
  return chunks;
}

void unfilter(int filter, std::string& row, const std::string& above, int pixel_bytes) {
  for (int i = 0; i < std::ssize(row); ++i) {
    const int left = i < pixel_bytes ? 0 : number(row, i - pixel_bytes, 8);
    const int up = number(above, i, 8);
    const int corner = i < pixel_bytes ? 0 : number(above, i - pixel_bytes, 8);
    const int guess = left + up - corner;
    const int paeth = std::min({left, up, corner}, [&](int a, int b) {
      return std::abs(guess - a) < std::abs(guess - b);
    });
    row[i] = static_cast<char>(row[i] + std::array{0, left, up, (left + up) / 2, paeth}.at(filter));
  }
}

/// The `count` samples of each pixel, as they are stored.
std::vector<int> stored_samples(const std::string& header, const std::string& deflated, int count) {
  const int width = number(header, 0, 32);
  const int height = number(header, 1, 32);
  const int bits = number(header, 8, 8);
  // A pass spends at most a byte on each pixel's filter.
  uLongf size = width * height * (2 * count + 1);
  std::string data(size, '\0');
  EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(data.data()), &size,
                       reinterpret_cast<const Bytef*>(deflated.data()), deflated.size()),
            Z_OK);
  std::vector<int> samples(width * height * count);
  std::size_t at = 0;
  for (const Pass& pass : header[12] == 1 ? std::vector(kAdam7.begin(), kAdam7.end())
                                          : std::vector<Pass>{{0, 0, 1, 1}}) {
    const int columns = (width - pass.left + pass.across - 1) / pass.across;
    std::string above((columns * count * bits + 7) / 8, '\0');
    for (int y = pass.top; y < height && columns > 0; y += pass.down) {
      std::string row = data.substr(at + 1, above.size());
      unfilter(data[at], row, above, (count * bits + 7) / 8);
      for (int i = 0; i < columns * count; ++i) {
        const int x = pass.left + i / count * pass.across;
        samples[(y * width + x) * count + i % count] = number(row, i, bits);
      }
      at += 1 + row.size();
      above = row;
    }
  }
  EXPECT_EQ(at, size);
  return samples;
}

}  // namespace

Pixels reference_png(const std::string& file) {
  std::map<std::string, std::string> chunks = chunks_of(file);
  const std::string& header = chunks["IHDR"];
  const std::string& transparent = chunks["tRNS"];
  const int bits = number(header, 8, 8);
  const int colour_type = number(header, 9, 8);
  const int count = std::array{1, 0, 3, 1, 2, 0, 4}.at(colour_type);
  const std::vector<int> samples = stored_samples(header, chunks["IDAT"], count);

  const bool has_palette = colour_type == 3;
  const Channels channels = count < 3 && !has_palette            ? grey
                            : count == 4 || !transparent.empty() ? rgba
                                                                 : rgb;
  const ImageFormat format{number(header, 0, 32), number(header, 1, 32), bits == 16 ? u16 : u8,
                           channels};
  const int white = bits == 16 ? 65535 : 255;
  return make_pixels(format, [&](int x, int y, int c) {
    const int* pixel = &samples[(y * format.width + x) * count];
    if (has_palette) {
      return c < 3                              ? number(chunks["PLTE"], 3 * *pixel + c, 8)
             : *pixel < std::ssize(transparent) ? number(transparent, *pixel, 8)
                                                : white;
    }
    if (c < count) {
      return white / ((1 << bits) - 1) * pixel[c];
    }
    const auto matches = [&](int i) { return pixel[i] == number(transparent, i, 16); };
    return matches(0) && matches(1) && matches(2) ? 0 : white;
  });
}

}  // namespace haliflow::io_test
