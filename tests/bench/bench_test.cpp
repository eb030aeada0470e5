#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "bench/json.h"
#include "bench/samples.h"
#include "tests/support/shared_data.h"

namespace haliflow::bench {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Case named(const std::vector<Case>& cases, const std::string& name) {
  return cases.at(std::ranges::find(cases, name, &Case::name) - cases.begin());
}

Row row_of(const Case& timed, double milliseconds, const Baseline& baseline = {}) {
  Measurement measured;
  measured.latency = measured.throughput = Timing::of({milliseconds});
  return {timed, measured, baseline, true};
}

TEST(Benchmark, TimesAreAMedianAndQuartilesWithoutTheWarmUp) {
  double time = 52;
  const Timing timing = repeat_for(1'000'000, [&] { return time--; });
  EXPECT_THAT(timing, ::testing::FieldsAre(26, 13, 39, 51));
  EXPECT_EQ(repeat_for(0, [] { return 1; }).runs, 3);
}

TEST(Benchmark, TheStandingCountsTheBaselinesRowsAndAveragesTheSolvers) {
  const Baseline baseline = {{"tvl1/RubberWhale", {"tvl1", 16, 4, 8}},
                             {"csbp/teddy", {"csbp", 2, 4, 8}},
                             {"add_u8/vga", {"add", 1, 0.95, 2}}};
  std::vector<Row> rows;
  for (const char* name : {"tvl1/RubberWhale", "csbp/teddy", "add_u8/vga", "tvl1_fast/RubberWhale",
                           "csbp_default/teddy"}) {
    rows.push_back(row_of(named(standard_cases(), name), 1, baseline));
  }
  // Twice the goal, and a quarter of it.
  EXPECT_THAT(standing_of(rows),
              ::testing::FieldsAre(3, 2, 2, ::testing::DoubleEq(std::sqrt(0.5))));
}

TEST(Benchmark, CliffsAreForEachPixelFromAMegapixelUp) {
  std::vector<Row> rows;
  const auto add = [&](const char* size, double milliseconds) {
    rows.push_back(row_of(fixed_work_sweep({Shape::named(size)})[0], milliseconds));
  };
  add("64x64", 1);
  add("65x65", 9);
  add("3840x2160", 10);
  add("3841x2161", 13);
  add("3840x2160_unaligned", 11);
  add("7680x4320", 48);
  rows.push_back(row_of(preset_sweep({{7680, 4320}})[0], 99));
  rows.push_back(row_of(preset_sweep({{3840, 2160}})[0], 1));
  const auto is = [](const char* size, double ratio, double limit) {
    return ::testing::FieldsAre("tvl1_fixed", Shape::named(size), Shape{3840, 2160},
                                ::testing::DoubleNear(ratio, 1e-4), limit);
  };
  EXPECT_THAT(cliffs_of(rows), ::testing::ElementsAre(is("3841x2161", 1.2991, 1.25),
                                                      is("3840x2160_unaligned", 1.1, 1.25),
                                                      is("7680x4320", 1.2, 1.15)));
}

TEST(Benchmark, FixedWorkLaunchesAsManyKernelsAtALargerSize) {
  Inputs inputs("");
  const auto launches = [&](const Case& timed) {
    double total = 0;
    for (const KernelGroup& group : profile_kernels(timed, Device::cpu(), timed.images(inputs))) {
      total += group.launches;
    }
    return total;
  };
  const std::vector<Case> fixed = fixed_work_sweep({{1024, 1024}, {1536, 1536}});
  const double megapixel = launches(named(fixed, "farneback_fast_fixed/1024x1024"));
  EXPECT_EQ(launches(named(fixed, "farneback_fast_fixed/1536x1536")), megapixel);
  EXPECT_GT(launches(named(preset_sweep({{1024, 1024}}), "farneback_fast/1024x1024")), megapixel);
  EXPECT_EQ(std::get<TvL1Options>(std::get<FlowOptions>(fixed[0].work)).epsilon, 0);
}

TEST(Benchmark, WrongResultsAreRefused) {
  Inputs inputs("");
  Meter meter(Device::cpu(), inputs, nullptr);
  const ArrayCall erratic{"add",
                          {{SampleType::u8}},
                          {{SampleType::u8}},
                          [calls = 0](Operators& ops, const Arrays& arrays) mutable {
                            ops.add(arrays.in[0], ++calls, arrays.out[0]);
                          }};
  EXPECT_THAT([&] { meter.measure(array_case(erratic, "", {16, 16}), false); },
              ThrowsMessage<Error>(HasSubstr("is wrong")));

  Case still = named(preset_sweep({{64, 64}}), "farneback_fast/64x64");
  still.images = [first = still.images(inputs)[0]](Inputs&) { return std::vector{first, first}; };
  EXPECT_THAT([&] { meter.measure(still, false); },
              ThrowsMessage<Error>(HasSubstr("does not match")));
}

TEST(Benchmark, APeerThatRanComesBeforeTheRecordAndEachIsLabelled) {
  const Case timed = named(standard_cases(), "tvl1/RubberWhale");
  const Baseline baseline = {{timed.name(), {"tvl1", 16, 4, 8}}};
  const Row recorded = row_of(timed, 2, baseline);
  EXPECT_EQ(recorded.speedup(), 8);
  EXPECT_THAT(as_json({recorded}, Device::cpu(), 1), HasSubstr(R"("source": "recorded")"));

  Measurement measured = recorded.measured;
  measured.peer = Target{"tvl1", 6};
  measured.peer_library = "a library";
  const Row live(timed, measured, baseline, true);
  EXPECT_EQ(live.speedup(), 3);
  EXPECT_EQ(standing_of({live}).meet_requirement, 0);
  EXPECT_THAT(as_json({live}, Device::cpu(), 1), HasSubstr(R"("source": "a library")"));
}

TEST(Benchmark, PsnrPoolsTheChannelsInsideTheMargin) {
  const ImageFormat format{4, 4, SampleType::u8, Channels::rgb};
  const Image truth(format);
  std::memset(truth.data(), 100, 48);
  const Image image(truth, Location::host());
  image.at<std::uint8_t>(0, 0) = 0;
  image.at<std::uint8_t>(1, 2, 2) = 49;
  // One of 12 samples is off by a fifth of the range.
  EXPECT_NEAR(psnr(image, truth, 1), 10 * std::log10(12 * 25), 1e-9);
}

TEST(Benchmark, EveryRowOfTheBaselineIsAStandardCase) {
  if (!exists(test::shared_path("baselines/speed.tsv"))) {
    GTEST_SKIP() << "HALIFLOW_SHARED_DIR names no folder of public data";
  }
  const std::vector<Case> cases = standard_cases();
  for (const auto& [name, target] : read_baseline(test::shared_path("baselines/speed.tsv"))) {
    EXPECT_EQ(std::ranges::count(cases, name, &Case::name), 1) << name;
  }
}

}  // namespace
}  // namespace haliflow::bench
