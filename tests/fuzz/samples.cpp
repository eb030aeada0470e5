#include "tests/fuzz/samples.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "src/views.h"

namespace haliflow::fuzz {
namespace {

using enum Channels;
using enum SampleType;
using std::to_string;

int between(Random& random, int least, int most) {
  return least + static_cast<int>(random() % (most - least + 1));
}

template <typename T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

bool toss(Random& random) {
  return one_of(random, {false, true});
}

ImageFormat small_format(Random& random, SampleType type, Channels channels) {
  return {between(random, 1, 7), between(random, 1, 5), type, channels};
}

/// Multiples of `unit`.
std::vector<float> values_for(Random& random, const ImageFormat& format, int least, int most,
                              float unit = 1) {
  std::vector<float> values(format.width * format.height * channel_count(format.channels));
  std::ranges::generate(values, [&] { return unit * between(random, least, most); });
  return values;
}

std::string stored(std::uint64_t bits, int bytes, bool big_endian = false) {
  std::string text;
  for (int i = 0; i < bytes; ++i) {
    text += static_cast<char>(bits >> 8 * (big_endian ? bytes - 1 - i : i));
  }
  return text;
}

/// For a value that the size holds exactly.
std::uint64_t float_bits(float value, int bytes) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  if (bytes == 2 && value != 0) {
    return (bits >> 16 & 0x8000) | (((bits & 0x7FFFFFFF) >> 13) - ((127 - 15) << 10));
  }
  return bytes == 8 ? std::bit_cast<std::uint64_t>(double{value}) : bits;
}

std::string netpbm_header(Random& random, char variant, const ImageFormat& format,
                          const std::string& range) {
  const std::string line_end = one_of(random, {"\n", "\r\n"});
  std::string header = std::string{'P', variant} + line_end;
  for (const int side : {format.width, format.height}) {
    header += to_string(side);
    header += one_of<std::string>(random, {" ", "\t ", line_end, " # 7 words" + line_end});
  }
  return header + range + line_end;
}

std::string npy_header(Random& random, const std::string& type, bool fortran_order,
                       const std::vector<int>& shape) {
  std::string dictionary = "{'descr': '" + type +
                           "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                           ", 'shape': (";
  const char* separator = one_of(random, {", ", "L,"});
  for (const int side : shape) {
    dictionary += to_string(side) + separator;
  }
  dictionary += "), }  \n";
  const int version = between(random, 1, 3);
  return "\x93NUMPY" + stored(version, 2) + stored(dictionary.size(), version == 1 ? 2 : 4) +
         dictionary;
}

}  // namespace

std::string meaning_of(const ImageFormat& format, const std::vector<float>& values) {
  std::string meaning = haliflow::to_string(format) + ": ";
  return meaning.append(reinterpret_cast<const char*>(values.data()),
                        values.size() * sizeof(float));
}

std::string meaning_of_clip(const std::string& source, const std::string& name) {
  return source + " as " + name + "\n";
}

Sample flo_sample(Random& random) {
  const ImageFormat format = small_format(random, f32, uv);
  std::vector<float> values = values_for(random, format, -4000, 4000, 0.125F);
  const int unknown = 2 * between(random, 0, format.width * format.height - 1);
  values[unknown + between(random, 0, 1)] = one_of(random, {1e10F, -INFINITY, NAN});
  std::string bytes = "PIEH" + stored(format.width, 4) + stored(format.height, 4);
  for (const float value : values) {
    bytes += stored(float_bits(value, 4), 4);
  }
  values[unknown] = values[unknown + 1] = NAN;
  return {bytes, meaning_of(format, values)};
}

Sample pfm_sample(Random& random) {
  const ImageFormat format = small_format(random, f32, one_of(random, {grey, rgb}));
  const std::vector<float> values = values_for(random, format, -100000, 100000, 0.37F);
  const std::string scale = one_of(random, {"-1", "-0.003922", "1.0", "2.5e1"});
  std::string bytes = netpbm_header(random, format.channels == rgb ? 'F' : 'f', format, scale);
  const int row = format.width * channel_count(format.channels);
  for (int y = format.height - 1; y >= 0; --y) {
    for (int x = 0; x < row; ++x) {
      bytes += stored(float_bits(values[y * row + x], 4), 4, scale[0] != '-');
    }
  }
  return {bytes, meaning_of(format, values)};
}

Sample pgm_sample(Random& random) {
  const int maxval = one_of(random, {1, 15, 255, 256, 4095, 65535});
  const char variant = one_of(random, {'2', '3', '5', '6'});
  const ImageFormat format =
      small_format(random, maxval > 255 ? u16 : u8, variant == '3' || variant == '6' ? rgb : grey);
  std::vector<float> values = values_for(random, format, 0, maxval);
  std::string bytes = netpbm_header(random, variant, format, to_string(maxval));
  for (float& value : values) {
    const auto code = static_cast<int>(value);
    bytes += variant >= '5' ? stored(code, byte_count(format.type), /*big_endian=*/true)
                            : to_string(code) + one_of(random, {" ", "\n", "\r\n", "#\n"});
    value *= std::max(1, 255 / maxval);
  }
  return {bytes, meaning_of(format, values)};
}

Sample npy_sample(Random& random) {
  const std::string type =
      one_of(random, {"b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"});
  const char kind = type[0];
  const int size = type[1] - '0';
  const bool is_signed = kind == 'i' || kind == 'f';
  ImageFormat format = small_format(random,
                                    is_signed || size > 2 ? f32
                                    : size == 2           ? u16
                                                          : u8,
                                    one_of(random, {grey, rgb, rgba, is_signed ? uv : grey}));
  const int channels = channel_count(format.channels);
  const bool channels_first = toss(random);
  format.width += channels_first ? 4 : 0;
  std::vector<float> values = values_for(random, format, is_signed ? -128 : 0,
                                         kind == 'b' ? 1 : 127, kind == 'f' ? 0.25F : 1);

  // Each axis has a length, and a stride in `values`.
  std::vector<std::pair<int, int>> axes = {{format.height, format.width * channels},
                                           {format.width, channels}};
  if (channels > 1 || toss(random)) {
    axes.insert(channels_first ? axes.begin() : axes.end(), {channels, 1});
  }
  std::vector<int> shape(axes.size() == 3 && toss(random) ? 1 : 0, 1);  // a batch of one
  for (const auto& axis : axes) {
    shape.push_back(axis.first);
  }
  const bool fortran_order = toss(random);
  const bool big_endian = toss(random);
  std::string bytes = npy_header(random, (big_endian ? ">" : "<") + type, fortran_order, shape);
  if (!fortran_order) {
    std::ranges::reverse(axes);
  }
  for (int position = 0; position < std::ssize(values); ++position) {
    int index = 0;
    for (int rest = position; const auto& [length, stride] : axes) {
      index += rest % length * stride;
      rest /= length;
    }
    const float value = values[index];
    bytes += stored(kind == 'f' ? float_bits(value, size) : std::llround(value), size, big_endian);
  }
  for (float& value : values) {
    value *= kind == 'b' ? 255 : 1;
  }
  return {bytes, meaning_of(format, values)};
}

Sample list_sample(Random& random) {
  Sample list;
  for (int clip = between(random, 1, 5); clip > 0; --clip) {
    std::string name = one_of(random, {"", "run/", "long jump/", "café/"});
    std::string source = name.empty() ? "" : one_of(random, {"", "/data/", "../", "a/./b//"});
    name += one_of(random, {"v", "two words ", "#", "1.5x"}) + to_string(clip);
    source += name + one_of(random, {".mp4", ".AVI", ".frames/"});
    for (int times = between(random, 1, 2); times > 0; --times) {
      list.bytes += one_of(random, {"", "\xEF\xBB\xBF", " \t"}) + source;
      list.bytes += one_of(random, {"\n", "\r\n", "\r", " \n\n"});
    }
    list.meaning += meaning_of_clip(source, name);
  }
  return list;
}

}  // namespace haliflow::fuzz
