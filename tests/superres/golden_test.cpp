// Whole clips against ground truth: generated ones, and public ones where there are any.

#include <algorithm>
#include <iostream>

#include "bench/table.h"
#include "tests/superres/support.h"
#include "tests/support/methods.h"
#include "tests/support/shared_data.h"
#include "tools/scenes/bicubic.h"

namespace haliflow::test {
namespace {

class SuperresGolden : public DeviceTest {
 protected:
  /// The result for the clip's middle frame.
  Image middle(const BtvL1Options& options, const Clip& clip) const {
    return bench::enlarge_frame(device(), options, clip, static_cast<int>(clip.size()) / 2);
  }

  double gain_over_bicubic(const BtvL1Options& options, const Clip& clip,
                           const Image& truth) const {
    const Image plain = scenes::bicubic(clip[clip.size() / 2], truth.width(), truth.height());
    return psnr(middle(options, clip), truth) - psnr(plain, truth);
  }

  const scenes::Scene scene_ = drifting_scene(48, 36, 4);
  const Clip clip_ = recorded(scene_, 4, 9);
  const Image truth_ = scenes::render_frame(scene_, 4);
};
RUN_ON_EACH_DEVICE(SuperresGolden);

TEST_P(SuperresGolden, NeighboursAddDetailUpToTheEdges) {
  for (const char* name : kPresets) {
    BtvL1Options options = BtvL1Options::preset(name);
    const double together = gain_over_bicubic(options, clip_, truth_);
    options.radius = 0;
    EXPECT_GT(together, 1) << name;
    EXPECT_GT(together, gain_over_bicubic(options, clip_, truth_) + 0.3) << name;
  }
}

TEST_P(SuperresGolden, EveryScaleAndFlowMethodBeatsBicubic) {
  const std::array<FlowOptions, 3> methods = {TvL1Options{}, FarnebackOptions{}, BroxOptions{}};
  for (int scale = 2; scale <= 8; ++scale) {
    const scenes::Scene scene = drifting_scene(40, 32, scale);
    EXPECT_GT(gain_over_bicubic({.scale = scale, .radius = 2, .flow = methods[scale % 3]},
                                recorded(scene, scale, 5), scenes::render_frame(scene, 2)),
              0.2)
        << scale;
  }
}

TEST_P(SuperresGolden, StillCutAndNoisyClipsAreNoWorseThanBicubic) {
  scenes::Scene other = scene_;
  other.seed = 5;
  Clip cut = recorded(other, 4, 9);
  std::copy_n(clip_.begin(), 5, cut.begin());
  Clip flash = recorded(other, 4, 9);
  flash[4] = clip_[4];
  std::mt19937 random(1);
  std::normal_distribution noise(0.0, 15.0);
  const Clip noisy = changed(clip_, [&](int value, int) { return value + noise(random); });
  const std::map<std::string, Clip> clips = {
      {"still", Clip(9, clip_[4])}, {"cut", cut}, {"noisy", noisy}};
  for (const char* name : kPresets) {
    for (const auto& [kind, clip] : clips) {
      EXPECT_GT(gain_over_bicubic(BtvL1Options::preset(name), clip, truth_), -0.1)
          << name << " " << kind;
    }
  }
  EXPECT_TRUE(same_bits(middle({}, flash), middle({}, {clip_[4]}))) << "another scene left a trace";
}

TEST_P(SuperresGolden, ASoftLensIsUndoneIfItIsStated) {
  Clip soft;
  for (int time = 0; time < 9; ++time) {
    soft.push_back(scenes::averaged(softened(scenes::render_frame(scene_, time)), 4));
  }
  EXPECT_GT(gain_over_bicubic({.blur_size = 7, .blur_sigma = 1.5}, soft, truth_),
            gain_over_bicubic({}, soft, truth_) + 0.5);
}

TEST_P(SuperresGolden, PresetsMeetTheirMarksOnPublicClips) {
  if (!exists(shared_path("baselines/superres.tsv"))) {
    GTEST_SKIP() << "HALIFLOW_SHARED_DIR names no folder of public data";
  }
  for (const auto& row : bench::read_table(shared_path("baselines/superres.tsv"))) {
    const auto sample = read_sample(bench::Task::superres, shared_path("data/superres") / row.name);
    const auto score = [&](const char* name, const BtvL1Options& options) {
      const double decibels = sample.score(middle(options, sample.images));
      std::cout << row.name << ' ' << name << '\t' << decibels << '\n';
      return decibels;
    };
    const double best = score("default", {});
    EXPECT_GE(best, row.numbers.at("bicubic") + 1);
    EXPECT_GE(best, row.numbers.at("btvl1_realigned") + 0.3);
    EXPECT_GE(best, score("radius 0", {.radius = 0}) + 0.3);
    EXPECT_GE(score("opencv", BtvL1Options::opencv()), row.numbers.at("bicubic"));
    EXPECT_GE(score("fast", BtvL1Options::fast()), row.numbers.at("bicubic"));
  }
}

}  // namespace
}  // namespace haliflow::test
