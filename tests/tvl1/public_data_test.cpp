// Real images, against ground truth and against what OpenCV's CUDA TV-L1 gave for them.

#include <cmath>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

#include "tests/support/devices.h"
#include "tests/support/images.h"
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

  Image solve(const std::filesystem::path& folder, const TvL1Options& options) const {
    return TvL1(device(), options)
        .compute(read_image(folder / "frame10.png"), read_image(folder / "frame11.png"));
  }

  /// The geometric mean, over the pairs, of the preset's error divided by that in a column.
  double error_relative_to(const std::string& column, const std::string& preset) const {
    std::ifstream table(shared_path("baselines/flow.tsv"));
    const auto next_row = [&] {
      std::string line;
      std::getline(table, line);
      std::istringstream fields(line);
      return std::vector<std::string>(std::istream_iterator<std::string>(fields), {});
    };
    const auto header = next_row();
    const auto index = std::ranges::find(header, column) - header.begin();
    double log_sum = 0;
    int pairs = 0;
    for (auto row = next_row(); !row.empty(); row = next_row(), ++pairs) {
      const auto folder = shared_path("data/flow") / row[0];
      const Image truth =
          read_flow(folder / (exists(folder / "flow10.flo") ? "flow10.flo" : "flow10.png"));
      const double error = distance(solve(folder, TvL1Options::preset(preset)), truth);
      std::cout << row[0] << '\t' << error << '\n';
      log_sum += std::log(error / std::stod(row.at(index)));
    }
    const double ratio = std::exp(log_sum / pairs);
    std::cout << preset << " / " << column << '\t' << ratio << '\n';
    return ratio;
  }
};
RUN_ON_EACH_DEVICE(PublicData);

TEST_P(PublicData, AShortRunEqualsOpenCvs) {
  TvL1Options options = TvL1Options::opencv();
  options.levels = 3;
  options.scale_step = 0.5;
  options.warps = 2;
  options.iterations = 12;
  options.epsilon = 0;
  const auto folder = shared_path("expected/urban_crop");
  EXPECT_LT(distance(solve(folder, options), read_flow(folder / "tvl1_short.flo")), 0.001);
}

TEST_P(PublicData, AFullRunIsCloseToOpenCvs) {
  EXPECT_LT(distance(solve(shared_path("data/flow/RubberWhale"), TvL1Options::opencv()),
                     read_flow(shared_path("expected/RubberWhale/tvl1.flo"))),
            0.03);
}

TEST_P(PublicData, OpenCvPresetIsAsAccurateAsOpenCv) {
  EXPECT_LE(error_relative_to("tvl1", "opencv"), 1.05);
}

TEST_P(PublicData, DefaultPresetBeatsOpenCvWithSixteenLevels) {
  EXPECT_LE(error_relative_to("tvl1_16_levels", "default"), 0.9);
}

TEST_P(PublicData, FastPresetBeatsDis) {
  EXPECT_LE(error_relative_to("dis_medium", "fast"), 1.0);
}

}  // namespace
}  // namespace haliflow::test
