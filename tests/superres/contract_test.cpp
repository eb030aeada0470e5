// One result for each frame; the same bits for any view; bounded memory; clear errors.

#include <algorithm>

#include "src/views.h"
#include "tests/superres/support.h"
#include "tests/support/allocations.h"
#include "tests/support/gate.h"
#include "tests/support/methods.h"

namespace haliflow::test {
namespace {

class SuperresContract : public DeviceTest {
 protected:
  Clip converted(SampleType type, Channels channels, double scale) const {
    Clip clip;
    for (const Image& frame : clip_) {
      clip.push_back(make_image({37, 29, type, channels}, [&](int x, int y, int c) {
        return (c == 3 ? 255 : frame.at<std::uint8_t>(x, y)) * scale;
      }));
    }
    return clip;
  }

  const BtvL1Options options_{
      .scale = 3, .iterations = 7, .radius = 2, .flow = BroxOptions::fast()};
  const Clip clip_ = recorded(drifting_scene(37, 29, 3), 3, 6);
};
RUN_ON_EACH_DEVICE(SuperresContract);

TEST_P(SuperresContract, EachFrameGetsItsOwnResultInOrder) {
  for (const int radius : {0, 1, 4}) {
    BtvL1 solver(device(), {.scale = 2, .iterations = 3, .radius = radius});
    for (const int frames : {0, 1, 2, 11, 3}) {
      Clip clip;
      while (std::ssize(clip) < frames) {
        clip.push_back(
            make_image({5 + frames, 3}, [&](int, int, int) { return 25 * clip.size(); }));
      }
      const Clip results = enlarge(solver, clip);
      ASSERT_EQ(std::ssize(results), frames);
      for (int i = 0; i < frames; ++i) {
        EXPECT_TRUE(same_bits(
            results[i], make_image({10 + 2 * frames, 6}, [&](int, int, int) { return 25 * i; })));
      }
    }
  }
}

TEST_P(SuperresContract, AResultDependsOnItsWindowAlone) {
  BtvL1 solver(device(), options_);
  const Clip whole = enlarge(solver, clip_);
  std::mt19937 random(1);
  for (const int width : {1, 90, 20}) {
    enlarge(solver, Clip(3, random_image({width, 9, SampleType::f32, Channels::rgba}, random)));
    solver.push(clip_[5]);
    solver.reset();
    EXPECT_TRUE(same_bits(enlarge(solver, {clip_.begin() + 1, clip_.end()})[2], whole[3])) << width;
  }
}

TEST_P(SuperresContract, AnyViewGivesTheResultOfItsCopy) {
  std::mt19937 random(2);
  for (int width = 1; width <= 33; width += 2) {
    const ImageFormat format{width, uniform(random, 1, 12), static_cast<SampleType>(width % 3),
                             static_cast<Channels>(width % 5)};
    const Clip clip = {random_image(format, random), random_image(format, random)};
    BtvL1 solver(device(), options_);
    const Image expected = enlarge(solver, clip)[0];
    for (const Image& frame : clip) {
      solver.push(ScatteredImage(frame, device().location(), random).view());
    }
    solver.flush();
    const ScatteredImage result(random_image(expected.format(), random), device().location(),
                                random);
    solver.enqueue_pull(result.view());
    EXPECT_TRUE(same_bits(result.gather(), expected));
  }
}

TEST_P(SuperresContract, EveryTypeAndNumberOfChannelsGivesTheSamePicture) {
  const Image expected = enlarge(device(), options_, clip_)[2];
  const auto check = [&]<typename T>(T /*sample*/, SampleType type, Channels channels,
                                     double scale) {
    const Image result = enlarge(device(), options_, converted(type, channels, scale))[2];
    ASSERT_EQ(result.format(), (ImageFormat{111, 87, type, channels}));
    for (int c = 0; c < channel_count(channels); ++c) {
      const Image bytes = make_image({111, 87}, [&](int x, int y, int) {
        return std::clamp(result.at<T>(x, y, c) / scale, 0.0, 255.0);
      });
      EXPECT_GT(
          psnr(bytes, c == 3 ? make_image({111, 87}, [](int, int, int) { return 255; }) : expected),
          55)
          << scale << " " << c;
    }
  };
  check(std::uint8_t{}, SampleType::u8, Channels::bgra, 1);
  check(std::uint16_t{}, SampleType::u16, Channels::grey, 257);
  check(std::uint16_t{}, SampleType::u16, Channels::rgba, 16);
  check(float{}, SampleType::f32, Channels::rgb, 1 / 255.0);
}

TEST_P(SuperresContract, BlackAndWhiteStaySoAndAnEdgeBetweenThemSaturates) {
  for (const auto& [type, white] : {std::pair{SampleType::u8, 255}, {SampleType::u16, 65535}}) {
    const auto edge_at = [depth = type, top = white](int column, int scale) {
      return make_image({24 * scale, 6 * scale, depth},
                        [&](int x, int, int) { return x < column * scale ? 0 : top; });
    };
    const auto enlarged = [&](int column) {
      return enlarge(device(), options_, Clip(2, edge_at(column, 1)))[0];
    };
    EXPECT_TRUE(same_bits(enlarged(0), edge_at(0, 3)));
    EXPECT_TRUE(same_bits(enlarged(24), edge_at(24, 3)));
    // Ringing that wrapped would land on the other side of grey.
    EXPECT_LT(ArrayOps(Device::cpu(1)).distance(enlarged(12), edge_at(12, 3), Norm::infinity),
              white / 2);
  }
}

TEST_P(SuperresContract, ValuesThatAreNotFiniteOrHugeStayLocal) {
  const Clip clip = converted(SampleType::f32, Channels::grey, 1);
  const Image expected = enlarge(device(), options_, clip)[2];
  clip[1].at<float>(3, 3) = NAN;
  clip[2].at<float>(3, 4) = INFINITY;
  clip[2].at<float>(4, 3) = 3e38F;
  const Image result = enlarge(device(), options_, clip)[2];
  for (int y = 0; y < 87; ++y) {
    for (int x = 0; x < 111; ++x) {
      ASSERT_TRUE(std::isfinite(result.at<float>(x, y)));
      ASSERT_TRUE(x < 50 || std::abs(result.at<float>(x, y) - expected.at<float>(x, y)) < 8)
          << x << " " << y;
    }
  }
}

TEST_P(SuperresContract, MemoryDoesNotGrowWithTheClip) {
  BtvL1 solver(device().location().is_host() ? Device::cpu(1) : device(), options_);
  const Image frame(clip_[0], device().location());
  const Image result({111, 87}, device().location());
  const auto play = [&](int frames) {
    for (int i = 0; i < frames; ++i) {
      solver.push(frame);
      if (solver.ready() > 0) {
        solver.enqueue_pull(result);
      }
    }
    return std::pair(solver.workspace_bytes(), allocations_so_far());
  };
  const auto early = play(6);
  EXPECT_EQ(play(60), early);
}

TEST_P(SuperresContract, MisuseIsRefusedAndTheClipGoesOn) {
  const Clip expected = enlarge(device(), options_, {clip_[0], clip_[1], clip_[2]});
  BtvL1 solver(device(), options_);
  EXPECT_THAT([&] { solver.push(Image({20000, 1})); }, is_refused_with("result's size", "60000x3"));
  solver.push(clip_[0]);
  EXPECT_THAT([&] { solver.push(clip_[1].crop(0, 0, 36, 29)); }, is_refused_with("36x29", "37x29"));
  EXPECT_THAT([&] { solver.push(Image({37, 29, SampleType::u16})); }, is_refused_with("u16", "u8"));
  EXPECT_THAT([&] { solver.enqueue_pull(expected[0]); }, is_refused_with("no result"));
  solver.push(clip_[1]);
  solver.push(clip_[2]);
  EXPECT_THAT([&] { solver.push(clip_[3]); }, is_refused_with("pull"));
  EXPECT_THAT([&] { solver.enqueue_pull(clip_[0]); }, is_refused_with("111x87"));
  EXPECT_TRUE(same_bits(solver.pull().value(), expected[0]));
}

TEST(SuperresOptions, EachRuleNamesItsField) {
  const std::vector<std::pair<BtvL1Options, std::string>> broken = {
      {{.scale = 1}, "scale is 1"},
      {{.scale = 9}, "scale is 9"},
      {{.iterations = 0}, "iterations"},
      {{.tau = 0}, "tau"},
      {{.lambda = NAN}, "lambda"},
      {{.alpha = 1.5}, "alpha"},
      {{.kernel_size = 17}, "kernel_size"},
      {{.blur_size = 4}, "blur_size"},
      {{.blur_sigma = 1}, "blur_size"},
      {{.radius = -1}, "radius"},
      {{.flow = TvL1Options{.warps = 0}}, "warps"},
      {{.full_scale = -1}, "full_scale"}};
  for (const auto& row : broken) {
    EXPECT_THAT([&] { BtvL1(Device::cpu(), row.first); }, is_refused_with(row.second));
  }
}

using SuperresGpu = SuperresContract;
INSTANTIATE_TEST_SUITE_P(, SuperresGpu, testing::Values("cuda"),
                         [](const auto& name) { return name.param; });

TEST_P(SuperresGpu, AgreesWithTheCpu) {
  for (const char* name : kPresets) {
    const BtvL1Options options = BtvL1Options::preset(name);
    EXPECT_GT(psnr(enlarge(device(), options, clip_)[2], enlarge(Device::cpu(), options, clip_)[2]),
              55)
        << name;
  }
}

TEST_P(SuperresGpu, NeitherCallWaitsAndBothFollowEarlierWork) {
  BtvL1 solver(device(), options_);
  const Image expected = enlarge(solver, clip_)[0];
  const Image late(clip_[5], device().location());
  const Image result(expected.format(), device().location());
  Clip frames;
  for (int i = 0; i < 3; ++i) {
    frames.emplace_back(clip_[i], device().location());
  }
  const Stream stream(device());
  Gate gate(device(), stream);
  for (const Image& frame : frames) {
    enqueue_copy(frame, late, stream);
    solver.push(late, stream);
  }
  solver.enqueue_pull(result, stream);
  gate.open();
  EXPECT_TRUE(same_bits(result, expected));
}

}  // namespace
}  // namespace haliflow::test
