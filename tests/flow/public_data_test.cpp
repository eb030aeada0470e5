// Real images, against ground truth and against what OpenCV's CUDA modules gave for them.

#include <cmath>
#include <iostream>

#include "bench/samples.h"
#include "bench/table.h"
#include "tests/support/images.h"
#include "tests/support/methods.h"
#include "tests/support/shared_data.h"

namespace haliflow::test {
namespace {

class PublicData : public DeviceTest {
 protected:
  void SetUp() override {
    if (!exists(shared_path("baselines/flow.tsv"))) {
      GTEST_SKIP() << "HALIFLOW_SHARED_DIR names no folder of public data";
    }
    DeviceTest::SetUp();
  }

  static Image solve(const std::filesystem::path& folder, FlowSolver solver) {
    return solver.compute(read_image(folder / "frame10.png"), read_image(folder / "frame11.png"));
  }

  /// The geometric mean, over the pairs, of the preset's error divided by that in a column.
  double error_relative_to(const std::string& column, const std::string& method,
                           const std::string& preset) const {
    const auto rows = bench::read_table(shared_path("baselines/flow.tsv"));
    double log_sum = 0;
    for (const auto& row : rows) {
      const auto sample = read_sample(bench::Task::flow, shared_path("data/flow") / row.name);
      const double error = sample.score(
          make_solver(method, preset, device()).compute(sample.images[0], sample.images[1]));
      std::cout << row.name << '\t' << error << '\n';
      log_sum += std::log(error / row.numbers.at(column));
    }
    const double ratio = std::exp(log_sum / static_cast<double>(rows.size()));
    std::cout << method << ' ' << preset << " / " << column << '\t' << ratio << '\n';
    return ratio;
  }
};
RUN_ON_EACH_DEVICE(PublicData);

TEST_P(PublicData, TvL1sShortRunEqualsOpenCvs) {
  TvL1Options options = TvL1Options::opencv();
  options.levels = 3;
  options.scale_step = 0.5;
  options.warps = 2;
  options.iterations = 12;
  options.epsilon = 0;
  const auto folder = shared_path("expected/urban_crop");
  EXPECT_LT(distance(solve(folder, TvL1(device(), options)), read_flow(folder / "tvl1_short.flo")),
            0.001);
}

TEST_P(PublicData, TvL1sFullRunIsCloseToOpenCvs) {
  EXPECT_LT(
      distance(solve(shared_path("data/flow/RubberWhale"), TvL1(device(), TvL1Options::opencv())),
               read_flow(shared_path("expected/RubberWhale/tvl1.flo"))),
      0.03);
}

TEST_P(PublicData, TvL1sOpenCvPresetIsAsAccurateAsOpenCv) {
  EXPECT_LE(error_relative_to("tvl1", "tvl1", "opencv"), 1.05);
}

TEST_P(PublicData, TvL1sDefaultBeatsOpenCvWithSixteenLevels) {
  EXPECT_LE(error_relative_to("tvl1_16_levels", "tvl1", "default"), 0.9);
}

TEST_P(PublicData, TvL1sFastPresetBeatsDis) {
  EXPECT_LE(error_relative_to("dis_medium", "tvl1", "fast"), 1.0);
}

TEST_P(PublicData, FarnebackIsCloseToOpenCvs) {
  const Image flow =
      solve(shared_path("data/flow/RubberWhale"), Farneback(device(), FarnebackOptions::opencv()));
  const Image expected = read_flow(shared_path("expected/RubberWhale/farneback.flo"));
  int close = 0;
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      close += distance(flow.crop(x, y, 1, 1), expected.crop(x, y, 1, 1)) < 0.01 ? 1 : 0;
    }
  }
  EXPECT_GT(close, flow.width() * flow.height() / 2);
}

TEST_P(PublicData, FarnebacksPresetsMatchOrBeatOpenCv) {
  EXPECT_LE(error_relative_to("farneback", "farneback", "opencv"), 1.02);
  EXPECT_LE(error_relative_to("farneback", "farneback", "default"), 0.8);
  EXPECT_LE(error_relative_to("farneback", "farneback", "fast"), 0.8);
}

TEST_P(PublicData, BroxsPresetsBeatOpenCvAndDeepFlow) {
  EXPECT_LE(error_relative_to("brox", "brox", "opencv"), 0.95);
  EXPECT_LE(error_relative_to("deepflow", "brox", "default"), 1.0);
  EXPECT_LE(error_relative_to("brox", "brox", "fast"), 0.95);
}

TEST_P(PublicData, TvL1sDefaultBearsAChangeOfExposure) {
  const auto folder = shared_path("data/flow/RubberWhale");
  const Image second = read_image(folder / "frame11.png");
  const Image darker = make_image(second.format(), [&](int x, int y, int channel) {
    return 0.6 * second.at<std::uint8_t>(x, y, channel);
  });
  const Image flow = TvL1(device()).compute(read_image(folder / "frame10.png"), darker);
  EXPECT_LT(distance(flow, read_flow(folder / "flow10.flo")), 0.15);
}

}  // namespace
}  // namespace haliflow::test
