#include <cstdint>

#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

class FlowFiles : public FolderTest {
 protected:
  std::string written(const std::string& name, const Pixels& flow) const {
    write_flow(path(name), image_of(flow));
    return contents_of(path(name));
  }
};

TEST_F(FlowFiles, RoundTripOverSizesAndStrides) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Pixels flow = make_pixels(flow_format(1 + trial, 1 + trial * 7 % 11), [&](int, int, int) {
      return static_cast<float>(random() % 65536) / 64 - 512;
    });
    std::fill_n(flow.samples.begin() + 2 * (random() % flow.format.width), 2, kNaN);
    for (const char* name : {"a.flo", "a.png", "a.npy", "b.FLO", "b.Png", "b.NPY"}) {
      write_flow(path(name), scattered(flow, random).view());
      EXPECT_EQ(pixels_of(read_flow(path(name))), flow) << name;
    }
  }
}

TEST_F(FlowFiles, FloHasMiddleburysLayout) {
  const std::string header = bytes_of({202021.25F}) + bytes_of({1, 2});
  EXPECT_EQ(written("a.flo", {flow_format(1, 2), {1.5, -2, kNaN, 3}}),
            header + bytes_of<float>({1.5, -2, 1e10, 1e10}));
  EXPECT_EQ(read(header + bytes_of<float>({1e9, -2, 3, -2e9}), read_flow),
            (Pixels{flow_format(1, 2), {1e9, -2, kNaN, kNaN}}));
}

TEST_F(FlowFiles, KittiRoundsToTheNearestStep) {
  EXPECT_EQ(
      read(written("a.png", {flow_format(3, 1), {1.012, -0.012, -512, 511.99, 0, kInfinity}})),
      (Pixels{{3, 1, u16, rgb}, {32833, 32767, 1, 0, 65535, 1, 0, 0, 0}}));
}

TEST_F(FlowFiles, KittiRefusesFlowThatItCannotHold) {
  for (const float v : {512.0F, -512.01F, 1e8F}) {
    const auto write = [&] { written("a.png", {flow_format(2, 1), {0, 0, 0, v}}); };
    EXPECT_THAT(file_error_of(path("a.png"), write), HasSubstr("(1, 0)"));
  }
  EXPECT_TRUE(file_names().empty());
}

TEST_F(FlowFiles, NpyHasNumPysLayout) {
  const std::string header =
      "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1, 2), }"s;
  EXPECT_EQ(written("a.npy", {flow_format(1, 2), {1, 2, 3, 4}}),
            header + std::string(127 - header.size(), ' ') + "\n" + bytes_of<float>({1, 2, 3, 4}));
}

TEST_F(FlowFiles, AreNotImages) {
  const Pixels picture = random_pixels({2, 2, u8, rgb}, 255);
  write_image(path("picture.png"), image_of(picture));
  EXPECT_THAT(refusal(contents_of(path("picture.png")), read_flow), HasSubstr("not KITTI"));
  EXPECT_THAT(refusal(written("a.flo", {flow_format(1, 1), {0, 0}})), HasSubstr("not an image"));
  EXPECT_THAT(file_error_of(path("b.flo"), [&] { written("b.flo", picture); }),
              HasSubstr("u8 rgb"));
}

TEST_F(FlowFiles, FloIsRefusedFromItsHeader) {
  EXPECT_THAT(refusal("PIEH" + bytes_of({INT32_MAX, 1}), read_flow), HasSubstr("2147483647"));
  EXPECT_THAT(refusal("PIEH" + bytes_of({-5, -5}), read_flow), HasSubstr("-5"));
  EXPECT_THAT(refusal("PIEH" + bytes_of({10000, 10000}), read_flow), HasSubstr("800000012"));
}

TEST_F(FlowFiles, SurviveDamage) {
  for (const char* name : {"a.flo", "a.png", "a.npy"}) {
    expect_survives_damage(written(name, random_pixels(flow_format(3, 2), 500)), read_flow);
  }
}

}  // namespace
}  // namespace haliflow::io_test
