// The same bits from every method, whatever ran before or beside, and wherever the images lie.

#include <cmath>

#include "tests/contract/subject.h"
#include "tests/support/sanitizers.h"

namespace haliflow::test {
namespace {

/// Floats of such bytes are NaN.
constexpr int kNanBytes = 0xff;

using Results = SubjectTest;
RUN_FOR_EACH_SUBJECT(Results);

TEST_P(Results, EightThreadsGiveTheirSerialOnes) {
  std::vector<std::function<Image()>> jobs;
  for (int i = 0; i < 8; ++i) {
    jobs.emplace_back([i, this] {
      Subject subject = make_subject(i);
      const int unit = device().location().is_host() ? 1 : 2;
      auto inputs = subject.inputs({unit * (35 + 11 * i), unit * (70 - 6 * i)}, i);
      // The solvers copy host images themselves.
      if (i % 2 == 0 && method() != "arrays") {
        inputs[1] = Image(inputs[1], Location::host());
      }
      const Image earlier = subject.blank_result(inputs[0]);
      for (int repeat = 0; repeat < repeats(3, 1); ++repeat) {
        subject.enqueue(inputs[0], inputs[1], earlier);
      }
      return subject.compute(inputs);
    });
  }
  expect_serial_results_at_once(jobs);
}

TEST_P(Results, KeepNothingOfAnotherPairOrSize) {
  Subject subject = make_subject();
  const auto large = subject.inputs({640, 480});
  const auto small = subject.inputs({20, 20});
  const Image large_result = subject.compute(large);
  const Image small_result = subject.compute(small);
  EXPECT_TRUE(same_bits(small_result, make_subject().compute(small)));
  EXPECT_FALSE(same_bits(subject.compute(subject.inputs({20, 20}, 1)), small_result));
  EXPECT_TRUE(same_bits(subject.compute(small), small_result));
  EXPECT_TRUE(same_bits(subject.compute(large), large_result));
}

TEST_P(Results, AreWholeAndFiniteAtSmallAndOddSizesWhateverTheOutputHeld) {
  for (const auto& [width, height] : {std::pair{1, 1}, {17, 9}, {65, 33}, {641, 479}}) {
    // Each has memory of its exact size, for the memory checkers.
    Subject subject = make_subject();
    const auto inputs = subject.inputs({width, height});
    const Image result = subject.compute(inputs, kNanBytes);
    EXPECT_TRUE(same_bits(result, subject.compute(inputs, 0)));
    if (result.type() == SampleType::f32) {
      const auto* samples = static_cast<const float*>(result.data());
      EXPECT_TRUE(std::all_of(samples, samples + width * height * channel_count(result.channels()),
                              [](float sample) { return std::isfinite(sample); }));
    }
  }
}

TEST_P(Results, OfCropsAtEachOffsetAndWidthAreThoseOfCopies) {
  Subject subject = make_subject();
  // Three pitches.
  const Image first = subject.inputs({48, 7}, 1)[0];
  const Image second = subject.inputs({41, 7}, 2)[1];
  const Image blank(subject.blank_result(subject.inputs({43, 7})[0], kNanBytes), Location::host());
  const Image result(blank, device().location());
  for (int width = 1; width <= 33; ++width) {
    const auto inputs = subject.inputs({width, 5});
    const Image expected = subject.compute(inputs);
    for (int x = 0; x < 8; ++x) {
      // Under the GPU's sanitizers each width takes one offset.
      if (is_under_gpu_sanitizer() && x != width % 8) {
        continue;
      }
      const auto put = [](const Image& content, const Image& whole, int left) {
        const MutableImageView crop = whole.crop(left, 1, content.width(), content.height());
        copy(content, crop);
        return crop;
      };
      copy(blank, result);
      subject.enqueue(put(inputs[0], first, x), put(inputs[1], second, 7 - x),
                      result.crop(x, 1, expected.width(), expected.height()));
      subject.finish();
      const Image framed(blank, Location::host());
      put(expected, framed, x);
      ASSERT_TRUE(same_bits(result, framed)) << "width " << width << " at " << x;
    }
  }
}

TEST_P(Results, AreRefusedForAWrongTypeByNameAndNothingIsWritten) {
  Subject subject = make_subject();
  const auto inputs = subject.inputs({20, 10});
  const Image& first = inputs[0];
  const Image& second = inputs[1];
  const Image result = subject.blank_result(first);
  const Image wrong({20, 10, SampleType::s16, first.channels()}, device().location());
  EXPECT_THAT([&] { subject.enqueue(wrong, second, result); },
              is_refused_with("s16", method() == "mask" ? "f32" : "u8"));
  EXPECT_THAT([&] { subject.enqueue(first, wrong, result); },
              is_refused_with("s16", second.type() == SampleType::u8 ? "u8" : "f32"));
  subject.finish();
  EXPECT_TRUE(same_bits(result, subject.blank_result(first)));
}

TEST_P(Results, AreRefusedForAnOutputThatOverlapsItself) {
  Subject subject = make_subject();
  const auto inputs = subject.inputs({20, 10});
  const Image& first = inputs[0];
  const Image& second = inputs[1];
  const Image result = subject.blank_result(first);
  Strides folded = result.strides();
  folded.row /= 2;
  EXPECT_THAT(
      [&] {
        subject.enqueue(first, second, {result.data(), result.format(), folded, result.location()});
      },
      is_refused_with("overlaps itself"));
  subject.finish();
}

using PairResults = SubjectTest;
RUN_FOR_EACH_OF(PairResults, (std::array{"tvl1", "farneback", "brox", "stereo"}), "cpu", "cuda");

TEST_P(PairResults, OfAGreyAndAColourImageAreThoseOfTwoGreyOnes) {
  for (int preset = 0; preset < 3; ++preset) {
    Subject subject = make_subject(preset);
    const auto grey = subject.inputs({40, 30});
    const Image expected = subject.compute(grey);
    for (const auto& [side, channels] : {std::pair{0, Channels::rgb}, {1, Channels::bgra}}) {
      const Image levels(grey[side], Location::host());
      auto mixed = grey;
      mixed[side] = make_image({40, 30, SampleType::u8, channels}, [&](int x, int y, int c) {
        return c == 3 ? x : levels.at<std::uint8_t>(x, y);
      });
      EXPECT_TRUE(same_bits(subject.compute(mixed), expected)) << kPresets[preset];
    }
  }
}

}  // namespace
}  // namespace haliflow::test
