#include <cstdint>

#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using Npy = FolderTest;

std::string npy(const std::string& type, const std::string& shape, const std::string& elements,
                bool fortran_order = false, char version = 1) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                             ", 'shape': (" + shape + "), }\n";
  const std::string length = bytes_of({header.size()}).substr(0, version == 1 ? 2 : 4);
  return "\x93NUMPY"s + version + '\0' + length + header + elements;
}

TEST_F(Npy, ReadsEveryTypeInBothByteOrders) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto check = [&]<typename T>(const char* type, std::initializer_list<T> stored,
                                       SampleType read_as, const std::vector<float>& expected) {
      const int width = static_cast<int>(stored.size());
      EXPECT_EQ(read(npy((order == std::endian::big ? ">"s : "<"s) + type,
                         "1, " + std::to_string(width), bytes_of(stored, order))),
                (Pixels{{width, 1, read_as}, expected}))
          << type;
    };
    check("b1", {true, false}, u8, {255, 0});
    check("u1", {std::uint8_t{200}}, u8, {200});
    check("u2", {std::uint16_t{60000}}, u16, {60000});
    check("u4", {4'000'000'000U}, f32, {4e9});
    check("u8", {UINT64_MAX}, f32, {0x1p64});
    check("i1", {std::int8_t{-128}}, f32, {-128});
    check("i2", {std::int16_t{-1000}}, f32, {-1000});
    check("i4", {-7, 70000}, f32, {-7, 70000});
    check("i8", {std::int64_t{255}, INT64_MIN}, f32, {255, -0x1p63});
    check("f4", {0.1F, kNaN}, f32, {0.1F, kNaN});
    check("f8", {0.1, -1e300}, f32, {0.1F, -kInfinity});
    check("f2", std::initializer_list<std::uint16_t>{0x3C00, 0xC100, 1, 0x7BFF, 0x7C00, 0x7E00},
          f32, {1, -2.5, 0x1p-24, 65504, kInfinity, kNaN});
  }
}

TEST_F(Npy, ReadsEveryVersionAndSpelling) {
  const Pixels expected = {{2, 1}, {'A', 'B'}};
  for (const char version : {1, 2, 3}) {
    EXPECT_EQ(read(npy("|u1", "1, 2", "AB", false, version)), expected);
  }
  EXPECT_EQ(read(npy("|u1", "1L, 2L", "AB")), expected);
  EXPECT_EQ(
      read("\x93NUMPY\1\0\x33\0"s + R"({"shape":(1,2),"fortran_order":False,"descr":"|u1"}AB)"),
      expected);
}

TEST_F(Npy, ReadsEveryOrderOfAxes) {
  for (const Channels channels : {grey, uv, rgb, rgba}) {
    const Pixels pixels = random_pixels({6, 5, f32, channels}, 1000);
    const Reader reader = channels == uv ? read_flow : read_image;
    const int count = channel_count(channels);
    // `axes` lists x, y and c from the one that changes fastest in the file.
    const auto elements = [&](const std::string& axes) {
      std::string bytes;
      for (int i = 0; i < 6 * 5 * count; ++i) {
        int index[3] = {};
        int rest = i;
        for (const char axis : axes) {
          const int which = axis == 'c' ? 2 : axis - 'x';
          const int side = which == 2 ? count : 6 - which;
          index[which] = rest % side;
          rest /= side;
        }
        bytes += bytes_of({pixels.at(index[0], index[1], index[2])});
      }
      return bytes;
    };
    for (const std::string batch : {"", "1, "}) {
      const std::string last = batch + "5, 6, " + std::to_string(count);
      const std::string first = batch + std::to_string(count) + ", 5, 6";
      EXPECT_EQ(read(npy("<f4", last, elements("cxy")), reader), pixels);
      EXPECT_EQ(read(npy("<f4", last, elements("yxc"), true), reader), pixels);
      EXPECT_EQ(read(npy("<f4", first, elements("xyc")), reader), pixels);
      EXPECT_EQ(read(npy("<f4", first, elements("cyx"), true), reader), pixels);
    }
  }
  EXPECT_EQ(read(npy("|u1", "2, 3", "\1\2\3\4\5\6", true)), (Pixels{{3, 2}, {1, 3, 5, 2, 4, 6}}));
}

TEST_F(Npy, RefusesWhatIsNotOneImage) {
  const std::string elements(1000, 'A');
  for (const std::string shape : {"", "8", "2, 8, 8", "5, 8, 8", "8, 8, 2", "2, 8, 8, 3"}) {
    EXPECT_THAT(refusal(npy("|u1", shape, elements)), HasSubstr("shape is (" + shape + ")"));
  }
  for (const char* type : {"<c8", "|O", "<U1", "<f16", "<M8[s]"}) {
    EXPECT_THAT(refusal(npy(type, "2, 2", elements)), HasSubstr("elements"));
  }
  EXPECT_THAT(refusal(npy("|u1", "2, 2", elements, false, 4)), HasSubstr("version"));
  EXPECT_THAT(refusal(npy("|u1", "4294967297, 1", elements)), HasSubstr("4294967297"));
  EXPECT_THAT(refusal(npy("<f8", "9000, 9000, 4", elements)), HasSubstr("needs at least"));
}

TEST_F(Npy, ReadsOnlySignedPairsAsFlow) {
  EXPECT_EQ(read(npy("<f8", "1, 2, 2", bytes_of({1.5, -2.0, 1e10, 0.0})), read_flow),
            (Pixels{flow_format(2, 1), {1.5, -2, kNaN, kNaN}}));
  EXPECT_THAT(refusal(npy("<f4", "1, 2", "AAAABBBB"), read_flow), HasSubstr("(H, W, 2)"));
  EXPECT_THAT(refusal(npy("|u1", "1, 1, 2", "AB"), read_flow), HasSubstr("unsigned"));
}

TEST_F(Npy, SurvivesDamage) {
  expect_survives_damage(npy(">u2", "2, 1, 3", "ABCDEFGHIJKL"));
  expect_survives_damage(npy("<f2", "1, 1, 6", "ABCDEFGHIJKL", true, 2));
}

}  // namespace
}  // namespace haliflow::io_test
