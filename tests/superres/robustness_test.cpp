// Clips whose neighbouring frames are of little help, or mislead.

#include <array>

#include "tests/superres/support.h"
#include "tests/support/methods.h"
#include "tools/scenes/bicubic.h"

namespace haliflow::test {
namespace {

class SuperresRobustness : public DeviceTest {
 protected:
  /// Frames of 96x72 as they should come out. They are smooth, so bicubic is hard to beat.
  static Clip smooth_truth(std::uint32_t seed = 1) {
    scenes::Scene scene = drifting_scene(48, 36, 2);
    scene.seed = seed;
    scene.disc_radius = 0;
    Clip truth;
    for (const Image& frame : recorded(scene, 1, 5)) {
      truth.push_back(softened(frame));
    }
    return truth;
  }

  static Clip shrunk(const Clip& truth, int scale = 2) {
    Clip clip;
    for (const Image& frame : truth) {
      clip.push_back(scenes::averaged(frame, scale));
    }
    return clip;
  }

  /// For each frame and preset, in dB over bicubic.
  void expect_gain(double least, const Clip& clip, const Clip& truth) const {
    for (const char* name : kPresets) {
      BtvL1Options options = BtvL1Options::preset(name);
      options.scale = truth[0].width() / clip[0].width();
      const Clip results = enlarge(device(), options, clip);
      for (std::size_t i = 0; i < clip.size(); ++i) {
        const Image plain = scenes::bicubic(clip[i], truth[i].width(), truth[i].height());
        EXPECT_GT(psnr(results[i], truth[i]) - psnr(plain, truth[i]), least)
            << name << " x" << options.scale << ", frame " << i << " of " << clip.size();
      }
    }
  }

  static constexpr double kNoWorse = -0.1;
  const Clip truth_ = smooth_truth();
};
RUN_ON_EACH_DEVICE(SuperresRobustness);

TEST_P(SuperresRobustness, LoneAndFrozenFramesAreNoWorseThanBicubicAtSmallScales) {
  std::mt19937 random(1);
  std::normal_distribution noise;
  for (const int scale : {2, 3}) {
    for (const Image& truth : {truth_[0], scenes::render_frame(drifting_scene(96, 72, 1), 0)}) {
      for (const double sigma : {0.0, 3.0, 10.0}) {
        SCOPED_TRACE(sigma);
        const Image frame = changed(shrunk({truth}, scale), [&](int value, int) {
          return value + sigma * noise(random);
        })[0];
        for (const int frames : {1, 3}) {
          expect_gain(kNoWorse, Clip(frames, frame), Clip(frames, truth));
        }
      }
    }
  }
}

TEST_P(SuperresRobustness, ACutInADarkOrFaintClipLeavesNoTrace) {
  for (const int black : {0, 120}) {
    const auto dimmed = [&](const Clip& truth) {
      return changed(shrunk(truth), [&](int value, int) { return black + 0.08 * value; });
    };
    Clip flash = dimmed(smooth_truth(5));
    flash[2] = dimmed(truth_)[2];
    EXPECT_TRUE(same_bits(enlarge(device(), {.scale = 2}, flash)[2],
                          enlarge(device(), {.scale = 2}, {flash[2]})[0]))
        << black;
  }
}

TEST_P(SuperresRobustness, FlickerAndFadesStillGain) {
  for (const std::array<double, 5>& gains :
       {std::array{1.0, 0.96, 1.0, 0.96, 1.0}, std::array{1.0, 0.98, 0.96, 0.94, 0.92}}) {
    const Clip truth = changed(truth_, [&](int value, int time) { return value * gains.at(time); });
    expect_gain(0, shrunk(truth), truth);
  }
}

TEST_P(SuperresRobustness, AMovingShapeLeavesNoGhostIfItIsFaintOrInAlphaAlone) {
  const auto moving_square = [](Channels channels, int outside, int inside) {
    Clip truth;
    for (int time = 0; time < 5; ++time) {
      truth.push_back(make_image({96, 40, SampleType::u8, channels}, [&](int x, int y, int c) {
        const bool is_inside = std::abs(x - 12 - 17 * time) < 7 && std::abs(y - 20) < 7;
        return c < channel_count(channels) - 1 ? 255 : is_inside ? inside : outside;
      }));
    }
    return truth;
  };
  for (const Clip& truth :
       {moving_square(Channels::grey, 120, 128), moving_square(Channels::rgba, 0, 255)}) {
    expect_gain(kNoWorse, shrunk(truth), truth);
  }
}

TEST_P(SuperresRobustness, ARadiusBeyondTheClipChangesNothing) {
  const Clip clip = shrunk(truth_);
  EXPECT_TRUE(same_bits(enlarge(device(), {.scale = 2, .radius = 32}, clip)[2],
                        enlarge(device(), {.scale = 2, .radius = 2}, clip)[2]));
}

}  // namespace
}  // namespace haliflow::test
