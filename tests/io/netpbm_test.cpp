#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using Netpbm = FolderTest;

TEST_F(Netpbm, ReadsTextAndBinaryAtBothDepths) {
  for (const int maxval : {255, 256, 4095, 65535}) {
    for (const Channels channels : {grey, rgb}) {
      const Pixels pixels = random_pixels({5, 3, maxval > 255 ? u16 : u8, channels}, maxval);
      const std::string header = "\n5 3\n" + std::to_string(maxval) + "\n";
      std::string text = (channels == grey ? "P2" : "P3") + header;
      for (const float sample : pixels.samples) {
        text += std::to_string(static_cast<int>(sample)) + " ";
      }
      EXPECT_EQ(read(text), pixels);
      EXPECT_EQ(read((channels == grey ? "P5" : "P6") + header +
                     packed(pixels.samples, maxval > 255 ? 16 : 8)),
                pixels);
    }
  }
}

TEST_F(Netpbm, StretchesASmallMaxval) {
  EXPECT_EQ(read("P2 3 1 100 0 50 100"), (Pixels{{3, 1}, {0, 128, 255}}));
  EXPECT_EQ(read("P5 2 1 1\n\0\1"s), (Pixels{{2, 1}, {0, 255}}));
}

TEST_F(Netpbm, FindsTheRasterAfterAnyHeader) {
  for (const std::string header :
       {"P5 3 1 255 ", "P5\r\n# note\r\n3 1\r\n255\r\n", "P5\r3 1\r255\r", "P5\n3 1\n255\r\n",
        "P5#a\n3#b\n\t1 #c\n#d\n255#e\n"}) {
    EXPECT_EQ(read(header + "\n# "), (Pixels{{3, 1}, {'\n', '#', ' '}})) << header;
  }
  EXPECT_EQ(read("P2\r\n2 1\r\n255\r\n1 # note\r\n2\r\n"), (Pixels{{2, 1}, {1, 2}}));
}

TEST_F(Netpbm, ReadsPfmBottomUpInBothByteOrders) {
  EXPECT_EQ(read("Pf\n2 2\n-1.0\n" + bytes_of<float>({1, kNaN, -3, kInfinity})),
            (Pixels{{2, 2, f32}, {-3, kInfinity, 1, kNaN}}));
  EXPECT_EQ(read("PF\r\n1 2\r\n0.5\r\n" + bytes_of<float>({1, 2, 3, 4, 5, 6}, std::endian::big)),
            (Pixels{{1, 2, f32, rgb}, {4, 5, 6, 1, 2, 3}}));
}

TEST_F(Netpbm, RefusesBadFiles) {
  EXPECT_THAT(refusal("P5 40000 1 255\n"), HasSubstr("40000"));
  EXPECT_THAT(refusal("Pf 4294967297 1 -1\n"), HasSubstr("4294967297"));
  EXPECT_THAT(refusal("P5 99999999999999999999 1 255\n"), HasSubstr("width"));
  for (const char* header : {"P6 9000 9000 65535\n", "P3 9000 9000 65535\n", "PF 9000 9000 1\n"}) {
    EXPECT_THAT(refusal(header), HasSubstr("needs at least"));
  }
  EXPECT_THAT(refusal("P5 1 1 0\nA"), HasSubstr("maxval"));
  EXPECT_THAT(refusal("P5 1 1 65536\nAA"), HasSubstr("maxval"));
  EXPECT_THAT(refusal("P5 1 1 15\nA"), HasSubstr("0..15"));
  EXPECT_THAT(refusal("P2 1 1 255\n256"), HasSubstr("0..255"));
  EXPECT_THAT(refusal("Pf 1 1 0\nAAAA"), HasSubstr("scale"));
  EXPECT_THAT(refusal("P5 1 1 255\nAP5 1 1 255\nB"), HasSubstr("stack"));
}

TEST_F(Netpbm, SurvivesDamage) {
  expect_survives_damage("P2\n# note\n3 1\n255\n200 10 7\n");
  expect_survives_damage("P5\r\n2 2\r\n255\r\nABCD");
  expect_survives_damage("P6 1 2 65535\nABCDEFGHIJKL");
  expect_survives_damage("Pf\n2 1\n-1.0\nABCDEFGH");
}

}  // namespace
}  // namespace haliflow::io_test
