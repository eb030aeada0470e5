// What `haliflow extract` writes for a clip.

#include <cmath>
#include <sstream>

#ifdef HALIFLOW_WITH_HDF5
#include <hdf5.h>
#endif

#include "src/io/frame_folder.h"
#include "src/io/jpeg.h"
#include "tests/extract/fixture.h"
#include "tests/extract/reference.h"
#include "tests/support/shared_data.h"

namespace haliflow::test {
namespace {

using io_test::contents_of;
using io_test::pixels_of;

TEST_P(ExtractOnDevice, GivesEachMethodsFlowUnderDenseflowsNames) {
  const std::vector<Image> frames = add_clip("clip.v1", 4);
  const auto expect_flows = [&](const std::string& flags, FlowSolver solver, int step,
                                const std::vector<std::string>& names) {
    std::filesystem::remove_all(path("out"));
    expect_success("clip.v1/ -o=out " + flags);
    ASSERT_EQ(files_in("out/clip"), names) << flags;
    for (int from = std::max(0, -step); const std::string& name : names) {
      EXPECT_TRUE(same_bits(read_flow(path("out/clip/" + name)),
                            solver.compute(frames[from], frames[from + step])))
          << flags << ' ' << name;
      ++from;
    }
  };
  BroxOptions brox = BroxOptions::opencv();
  brox.inner_iterations = 10;
  expect_flows("-s=1 -st=flo", TvL1(device(), TvL1Options::opencv()), 1,
               {"flow_00000.flo", "flow_00001.flo", "flow_00002.flo"});
  expect_flows("-a=farn --step=2 --st npy", Farneback(device(), FarnebackOptions::opencv()), 2,
               {"flow_p2_00000.npy", "flow_p2_00001.npy"});
  expect_flows("-algorithm=brox -s -2 -saveType=flo -if", Brox(device(), brox), -2,
               {"flow_m2_00002.flo", "flow_m2_00003.flo"});
  expect_flows("--method brox --preset default --warps 1 -s=-3 -st=flo",
               Brox(device(), {.warps = 1}), -3, {"flow_m3_00003.flo"});
}

TEST_P(ExtractOnDevice, ResizesBeforeItSolves) {
  const std::vector<Image> frames = add_clip("clip", 2, 96, 64);
  expect_success("clip -o=out -s=1 -st=flo -ns=32");
  const auto halved = [&](int i) {
    return reference::resized_frame(frames[i], 48, 32, SampleType::u8);
  };
  EXPECT_TRUE(same_bits(read_flow(path("out/clip/flow_00000.flo")),
                        TvL1(device(), TvL1Options::opencv()).compute(halved(0), halved(1))));
}

TEST_P(ExtractOnDevice, FramesMayChangeSizeIfTheOutputDoesNot) {
  const Image large = add_clip("clip", 2, 96, 64).back();
  const Image small = add_clip("clip", 1).front();
  const Image expected =
      TvL1(device(), TvL1Options::opencv())
          .compute(small, reference::resized_frame(large, 48, 32, SampleType::u8));
  for (const std::string flags : {"-nw=48 -nh=32", "-ns=32"}) {
    expect_success("clip -o=out -s=1 -st=flo " + flags);
    EXPECT_TRUE(same_bits(read_flow(path("out/clip/flow_00000.flo")), expected)) << flags;
  }
  EXPECT_THAT(run("clip -o=out -s=1 -st=flo -ns=40").errors, HasSubstr("'clip/1.png' is 96x64"));
}

TEST_P(ExtractOnDevice, PngAndStatisticsFollowTheFlow) {
  add_clip("clip", 5, 67, 33);
  expect_success("clip -o=out -s=-3 -st=flo");
  expect_success("clip -o=out -s=-3 -st=png --stats");
  expect_success("clip -o=alone -s=-3 -st=csv");
  EXPECT_EQ(results("alone"), (Tree{{"clip_m3.csv", contents_of(path("out/clip_m3.csv"))}}));

  std::istringstream table(contents_of(path("out/clip_m3.csv")));
  std::string line;
  getline(table, line);
  EXPECT_EQ(line, "from_frame,to_frame,mean_u,mean_v,mean_length,max_length,spread,moving_share");
  for (const int from : {3, 4}) {
    const std::string stem = "out/clip/flow_m3_" + io::frame_number(from);
    const Image flow = read_flow(path(stem + ".flo"));
    EXPECT_TRUE(same_bits(read_image(path(stem + ".png")), reference::adaptive_colours(flow)));

    const std::vector<float> samples = pixels_of(flow).samples;
    double longest = 0;
    const auto mean = [&](const auto& term) {
      double sum = 0;
      for (std::size_t i = 0; i < samples.size(); i += 2) {
        sum += term(samples[i], samples[i + 1]);
        longest = std::max<double>(longest, std::hypot(samples[i], samples[i + 1]));
      }
      return sum / (flow.width() * flow.height());
    };
    const double mean_u = mean([](double u, double) { return u; });
    const double mean_v = mean([](double, double v) { return v; });
    for (const double expected : {1.0 * from, from - 3.0, mean_u, mean_v,
                                  mean([](double u, double v) { return std::hypot(u, v); }),
                                  longest, std::sqrt(mean([&](double u, double v) {
                                    return std::pow(std::hypot(u - mean_u, v - mean_v), 2);
                                  })),
                                  mean([](double u, double v) { return std::hypot(u, v) > 1; })}) {
      double value = 0;
      (table >> value).ignore();
      EXPECT_NEAR(value, expected, 1e-5);
    }
  }
  EXPECT_EQ(table.peek(), EOF);
}

#ifdef HALIFLOW_WITH_JPEG

TEST_P(ExtractOnDevice, JpegHoldsTheBoundedFlowAtQuality95) {
  add_clip("clip", 2, 67, 33);
  expect_success("clip -o=out -s=1 -st=flo");
  expect_success("clip -o=out -s=1 -b=1");
  const Image flow = read_flow(path("out/clip/flow_00000.flo"));
  for (const int axis : {0, 1}) {
    io::StagedFile expected(path("expected.jpg"));
    io::write_jpeg(expected, reference::bounded_levels(flow, axis, 1), 95);
    expected.commit();
    EXPECT_TRUE(
        contents_of(path(axis == 0 ? "out/clip/flow_x_00000.jpg" : "out/clip/flow_y_00000.jpg")) ==
        contents_of(expected.path()));
  }
}

TEST_P(ExtractOnDevice, StepZeroWritesTheFramesInColour) {
  // Large enough to fill the encoder's buffer more than once.
  const std::vector<Image> frames = add_clip("clip", 2, 640, 480);
  const auto ramps = [](int x, int y, int channel) {
    return std::array{x / 3, y / 2, 200, 0}[channel];
  };
  write_image(path("clip/2.png"), make_image({640, 480, SampleType::u8, Channels::rgba}, ramps));
  expect_success("clip -o=out -st=png");
  ASSERT_THAT(files_in("out/clip"), ElementsAre("img_00000.jpg", "img_00001.jpg", "img_00002.jpg"));
  const auto expect_near = [&](const std::string& name, const auto& sample) {
    const Image expected = make_image({640, 480, SampleType::u8, Channels::rgb}, sample);
    EXPECT_TRUE(std::ranges::equal(pixels_of(read_image(path(name))).samples,
                                   pixels_of(expected).samples,
                                   [](float a, float b) { return std::abs(a - b) <= 12; }))
        << name;
  };
  expect_near("out/clip/img_00001.jpg",
              [&](int x, int y, int) { return frames[1].at<std::uint8_t>(x, y); });
  expect_near("out/clip/img_00002.jpg", ramps);
}

TEST_P(ExtractOnDevice, StepZeroGivesADeepClipOneWhiteAndIgnoresAlpha) {
  add_clip("clip", 0);
  // A fade, whose ends would pass for 8 and 10 bits.
  const std::vector<int> levels = {240, 3600, 800};
  for (const int level : levels) {
    write_image(path("clip/" + io::frame_number(files_in("clip").size()) + ".png"),
                make_image({16, 16, SampleType::u16, Channels::rgba},
                           [&](int, int, int channel) { return channel < 3 ? level : 65535; }));
  }
  for (const auto& [flags, white] : {std::pair("", 4095), std::pair("--full-scale 8000", 8000)}) {
    expect_success(std::string("clip -o=out ") + flags);
    for (int i = 0; i < 3; ++i) {
      const Image frame = read_image(path("out/clip/img_" + io::frame_number(i) + ".jpg"));
      EXPECT_NEAR(frame.at<std::uint8_t>(8, 8), 255.0 * levels[i] / white, 1) << i << flags;
    }
  }
}

#endif

#ifdef HALIFLOW_WITH_HDF5

TEST_P(ExtractOnDevice, Hdf5HoldsEachAxisAndNoTimes) {
  add_clip("clip", 4);
  expect_success("clip -o=out -s=2 -st=flo");
  expect_success("clip -o=out -s=2 -st=h5");
  const Image flow = read_flow(path("out/clip/flow_p2_00001.flo"));
  const hid_t file = H5Fopen(path("out/clip_p2.h5").c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  H5G_info_t root{};
  H5Gget_info(file, &root);
  EXPECT_EQ(root.nlinks, 4);
  for (const int axis : {0, 1}) {
    const hid_t data =
        H5Dopen2(file, axis == 0 ? "/flow_x_p2_00001" : "/flow_y_p2_00001", H5P_DEFAULT);
    const hid_t space = H5Dget_space(data);
    std::array<hsize_t, H5S_MAX_RANK> shape{};
    ASSERT_EQ(H5Sget_simple_extent_dims(space, shape.data(), nullptr), 2);
    ASSERT_EQ(std::pair(shape[0], shape[1]), (std::pair<hsize_t, hsize_t>(32, 48)));
    const Image plane({48, 32, SampleType::f32});
    H5Dread(data, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, plane.data());
    EXPECT_TRUE(
        same_bits(plane, ImageView(flow.address(0, 0, axis), plane.format(), flow.strides())));
    H5G_stat_t status{};
    ASSERT_GE(H5Gget_objinfo(data, ".", true, &status), 0);
    EXPECT_EQ(status.mtime, 0);
    H5Sclose(space);
    H5Dclose(data);
  }
  H5Fclose(file);
}

#endif

#ifdef HALIFLOW_WITH_FFMPEG

TEST_F(Extract, PublicClipsGiveTheFlowOfTheirFrames) {
  const std::filesystem::path clips = std::filesystem::absolute(shared_path("data/clips"));
  if (!exists(clips)) {
    GTEST_SKIP() << "there is no " << clips;
  }
  save((clips / "big_buck_bunny.mp4\n").string() + (clips / "tree.avi").string(), "list.txt");
  const Outcome result = run("list.txt -o=out -s=1 -st=png -a=farn --preset fast");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::ContainsRegex("frame 68 of .*tree.avi"));
  EXPECT_THAT(files_in("out/.done"), ElementsAre("big_buck_bunny"));
  EXPECT_EQ(files_in("out/tree").size(), 67);
  ASSERT_EQ(files_in("out/big_buck_bunny").size(), 124);

  Farneback solver(Device::cpu(), FarnebackOptions::fast());
  FrameReader reader(clips / "big_buck_bunny.mp4");
  Frame from = *reader.next();
  while (const std::optional<Frame> to = reader.next()) {
    if (from.name.ends_with('3')) {
      EXPECT_TRUE(same_bits(read_image(path("out/big_buck_bunny/flow_" + from.name + ".png")),
                            reference::adaptive_colours(solver.compute(from.image, to->image))));
    }
    from = *to;
  }
}

#endif

}  // namespace
}  // namespace haliflow::test
