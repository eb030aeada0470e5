// Whole matchers against ground truth: generated scenes, and public pairs where there are any.

#include <iostream>

#include "bench/samples.h"
#include "bench/table.h"
#include "tests/stereo/support.h"
#include "tests/support/methods.h"
#include "tests/support/shared_data.h"

namespace haliflow::test {
namespace {

class StereoGolden : public DeviceTest {
 protected:
  double percent_bad(const CsbpOptions& options, const StereoPair& pair,
                     double threshold = 1) const {
    const Image disparity = Csbp(device(), options).compute(pair.left, pair.right).disparity;
    return bad_pixels(disparity, pair.truth, std::nullopt, threshold).percent;
  }

  /// The geometric mean, over the public pairs, of the error divided by that in a column.
  double error_relative_to(const std::string& column, CsbpOptions options) const {
    const auto rows = bench::read_table(shared_path("baselines/stereo.tsv"));
    double log_sum = 0;
    for (const auto& row : rows) {
      const auto sample = read_sample(bench::Task::stereo, shared_path("data/stereo") / row.name);
      options.disparities = static_cast<int>(row.numbers.at("disparities"));
      const double error = sample.score(
          Csbp(device(), options).compute(sample.images[0], sample.images[1]).disparity);
      std::cout << row.name << '\t' << error << '\n';
      log_sum += std::log(error / row.numbers.at(column));
    }
    const double ratio = std::exp(log_sum / static_cast<double>(rows.size()));
    std::cout << "of " << column << '\t' << ratio << '\n';
    return ratio;
  }
};
RUN_ON_EACH_DEVICE(StereoGolden);

TEST_P(StereoGolden, EachPresetFindsADiscBeforeAWallUpToTheEdges) {
  for (const char* name : kPresets) {
    for (const MessageType type : {MessageType::int16, MessageType::float32}) {
      CsbpOptions options = stereo_preset(name);
      options.messages = type;
      const StereoPair pair = stereo_pair(211, 157);
      EXPECT_LT(percent_bad(options, pair), 2) << name;
      const Image disparity = Csbp(device(), options).compute(pair.left, pair.right).disparity;
      EXPECT_NEAR(disparity.at<float>(210, 156), 5, 1) << name;
    }
  }
}

TEST_P(StereoGolden, TheRangeMovesWithItsFirstDisparityAndIncludesBothEnds) {
  for (const int first : {-30, -7, 0, 40}) {
    for (const char* name : kPresets) {
      CsbpOptions options = stereo_preset(name, 13);
      options.min_disparity = first;
      EXPECT_LT(percent_bad(options, stereo_pair(240, 120, first, first + 12), 0.5), 3)
          << name << first;
    }
  }
}

TEST_P(StereoGolden, DefaultFindsFractionsAndOpenCvDoesNot) {
  const StereoPair pair = stereo_pair(200, 150, 5.4, 13.7);
  EXPECT_LT(percent_bad(stereo_preset("default"), pair, 0.25), 10);
  EXPECT_EQ(percent_bad(stereo_preset("opencv"), pair, 0.25), 100);
}

TEST_P(StereoGolden, DefaultBearsAnotherExposure) {
  StereoPair pair = stereo_pair(200, 150);
  pair.right = make_image(pair.right.format(), [&](int x, int y, int) {
    return 0.55 * pair.right.at<std::uint8_t>(x, y) + 10;
  });
  EXPECT_LT(percent_bad(stereo_preset("default"), pair), 2);
  EXPECT_GT(percent_bad(stereo_preset("opencv"), pair), 20);
}

TEST_P(StereoGolden, HiddenPixelsAreMarkedAndFilledFromTheBackground) {
  const StereoPair pair = stereo_pair(240, 180, 8, 22);
  const auto [disparity, valid] =
      Csbp(device(), stereo_preset("default")).compute(pair.left, pair.right);
  std::array<double, 2> pixels = {};
  std::array<double, 2> marked = {};
  double as_background = 0;
  for (int y = 0; y < 180; ++y) {
    for (int x = 0; x < 240; ++x) {
      const int hidden = std::isnan(pair.truth.at<float>(x, y)) ? 1 : 0;
      ++pixels[hidden];
      marked[hidden] += valid.at<std::uint8_t>(x, y) == 0 ? 1 : 0;
      as_background += std::abs(disparity.at<float>(x, y) - 8) <= 1.5 ? hidden : 0;
    }
  }
  EXPECT_LT(marked[0] / pixels[0], 0.02);
  EXPECT_GT(marked[1] / pixels[1], 0.75);
  EXPECT_GT(as_background / pixels[1], 0.75);
}

TEST_P(StereoGolden, Int16CostsNoAccuracyAtAnyScaleOfTheWeights) {
  const StereoPair pair = stereo_pair(200, 150);
  for (const double scale : {1e-4, 0.07, 60.0}) {
    CsbpOptions options = stereo_preset("opencv", 256);
    options.levels = 8;
    options.planes = 1;
    options.data_weight *= scale;
    options.disc_single_jump *= scale;
    options.max_disc_term *= scale;
    const double narrow = percent_bad(options, pair);
    options.messages = MessageType::float32;
    EXPECT_NEAR(narrow, percent_bad(options, pair), 0.1) << scale;
    EXPECT_LT(narrow, 5) << scale;
  }
}

TEST_P(StereoGolden, StillScenesHaveNoDisparity) {
  const Image black = make_image({70, 50}, [](int, int, int) { return 0; });
  const Image white = make_image({70, 50}, [](int, int, int) { return 255; });
  const Image zero = make_image(disparity_format(70, 50), [](int, int, int) { return 0; });
  for (const char* name : kPresets) {
    for (const Image& image : {black, white, stereo_pair(70, 50).left}) {
      EXPECT_EQ(percent_bad(stereo_preset(name), {image, image, zero}, 0.5), 0) << name;
    }
  }
}

TEST_P(StereoGolden, PresetsBeatOpenCvOnPublicPairs) {
  if (!exists(shared_path("baselines/stereo.tsv"))) {
    GTEST_SKIP() << "HALIFLOW_SHARED_DIR names no folder of public data";
  }
  CsbpOptions options = CsbpOptions::opencv();
  EXPECT_LE(error_relative_to("csbp", options), 0.95);
  options.messages = MessageType::float32;
  EXPECT_LE(error_relative_to("csbp", options), 0.95);
  EXPECT_LE(error_relative_to("sgm", {}), 0.7);
  EXPECT_LE(error_relative_to("sgm", CsbpOptions::fast()), 0.7);
}

}  // namespace
}  // namespace haliflow::test
