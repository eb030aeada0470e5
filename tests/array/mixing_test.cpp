#include <cmath>
#include <complex>

#include "tests/array/support.h"

namespace haliflow::test {
namespace {

using ArrayMixing = ArrayTest;
RUN_ON_EACH_DEVICE(ArrayMixing);

TEST_P(ArrayMixing, SpectraMultiplyAsComplexNumbersPackedOrNot) {
  for (const SampleType type : {SampleType::f32, SampleType::f64}) {
    for_each_shape(type, [&](ImageFormat format) {
      format.channels = kByCount[uniform(random_, 0, 1)];
      const Image a = random_samples(format, type, false);
      const Image b = random_samples(format, type, false);
      const SpectrumOptions options{uniform(random_, 0, 1) == 0, 0.25, uniform(random_, 0, 1) == 0};
      const MutableImageView out = place(a);
      ops().multiply_spectra(format.height % 2 == 0 ? out : place(a), place(b), out, options);
      EXPECT_TRUE(has(
          out,
          [&](int x, int y, int c) {
            // The place of the real part, and the step to the imaginary.
            std::array<int, 3> step = {0, 0, 1};
            const auto is_paired = [](int at, int length) {
              return at > 0 && (at - 1) / 2 * 2 + 2 < length;
            };
            int part = c;
            if (format.channels == Channels::grey) {
              const bool along = is_paired(x, format.width);
              if (!along && (options.by_rows || !is_paired(y, format.height))) {
                return sample(a, x, y) * sample(b, x, y) / 4;
              }
              step = {along ? 1 : 0, along ? 0 : 1, 0};
              part = ((along ? x : y) - 1) % 2;
            }
            const auto number = [&](const Image& image) {
              const auto at = [&](int i) {
                return sample(image, x + i * step[0], y + i * step[1], c + i * step[2]);
              };
              return std::complex(at(-part), at(1 - part));
            };
            const auto product = number(a) *
                                 (options.conjugates_second ? std::conj(number(b)) : number(b)) /
                                 Exact{4};
            return part == 0 ? product.real() : product.imag();
          },
          type == SampleType::f32 ? 1e-2 : 1e-10));
    });
  }
}

TEST_P(ArrayMixing, AccumulatorsRoundEachProductAndEachSum) {
  for (const SampleType from : kAllTypes) {
    for (const SampleType to : {SampleType::f32, SampleType::f64}) {
      int kind = 0;
      for_each_shape(from, [&](const ImageFormat& format) {
        const Image a = random_samples(format, from);
        const Image b = random_samples(format, from);
        const Image old = random_samples(format, to);
        const Image mask = random_mask(format);
        const Mask where = format.height % 2 == 0 ? Mask(place(mask)) : Mask();
        const MutableImageView total = place(old);
        kind = (kind + 1) % 4;
        kind == 0   ? ops().accumulate(place(a), total, where)
        : kind == 1 ? ops().accumulate_square(place(a), total, where)
        : kind == 2 ? ops().accumulate_product(place(a), place(b), total, where)
                    : ops().accumulate_weighted(place(a), 0.3, total, where);
        EXPECT_TRUE(has(total, [&](int x, int y, int c) {
          const auto real = [&](Exact value) { return static_cast<double>(narrowed(to, value)); };
          const double first = real(sample(a, x, y, c));
          const double before = real(sample(old, x, y, c));
          const double factor = std::array{1.0, first, real(sample(b, x, y, c)), real(0.3)}[kind];
          const double after =
              real(first * factor) + real(before * (kind == 3 ? real(1 - real(0.3)) : 1));
          return where && sample(mask, x, y) == 0 ? before : after;
        })) << kind;
      });
    }
  }
}

TEST_P(ArrayMixing, BlendsAreRoundedNotTruncated) {
  for (const SampleType type : {SampleType::u8, SampleType::f32}) {
    for_each_shape(type, [&](const ImageFormat& format) {
      const Image a = random_samples(format, type);
      const Image b = random_samples(format, type);
      const auto weights = [&] {
        return make_image({format.width, format.height, SampleType::f32},
                          [&](int, int, int) { return uniform(random_, 0, 10) / 10.0; });
      };
      const Image first = weights();
      const Image second = weights();
      const MutableImageView out = place(a);
      ops().blend(out, place(b), place(first), place(second), out);
      EXPECT_TRUE(has(out, [&](int x, int y, int c) {
        const auto weighted = [&](const Image& image, const Image& weight) {
          return static_cast<float>(sample(image, x, y, c)) * weight.at<float>(x, y);
        };
        return (weighted(a, first) + weighted(b, second)) /
               (first.at<float>(x, y) + second.at<float>(x, y) + 1e-5F);
      }));
    });
  }
  const MutableImageView level = place(make_image({1, 1}, [](int, int, int) { return 200; }));
  const ImageView half =
      place(make_image({1, 1, SampleType::f32}, [](int, int, int) { return 0.5; }));
  ops().blend(level, level, half, half, level);
  EXPECT_TRUE(has(level, [](int, int, int) { return 200; }));
}

TEST_P(ArrayMixing, ABlendOfBytesKeepsItsFractionInAFloatOutput) {
  const auto filled = [&](SampleType type, int value) {
    return place(make_image({7, 2, type}, [=](int, int, int) { return value; }));
  };
  const ImageView weights = filled(SampleType::f32, 1);
  const MutableImageView out = filled(SampleType::f32, 0);
  ops().blend(filled(SampleType::u8, 1), filled(SampleType::u8, 2), weights, weights, out);
  EXPECT_TRUE(has(out, [](int, int, int) { return 1.5; }, 1e-4));
}

TEST_P(ArrayMixing, SplitAndMergeKeepEveryBit) {
  for (const SampleType type : kAllTypes) {
    for_each_shape(type, [&](const ImageFormat& format) {
      const Image image = random_samples(format, type);
      std::vector<MutableImageView> planes;
      while (std::ssize(planes) < channel_count(format.channels)) {
        planes.push_back(place(random_samples({format.width, format.height}, type)));
      }
      ops().split(place(image), planes);
      for (int c = 0; c < std::ssize(planes); ++c) {
        EXPECT_TRUE(has(planes[c], [&](int x, int y, int) { return sample(image, x, y, c); }));
      }
      const MutableImageView merged = place(random_samples(format, type));
      ops().merge(std::vector<ImageView>(planes.begin(), planes.end()), merged);
      EXPECT_TRUE(same_bits(merged, image));
    });
  }
}

}  // namespace
}  // namespace haliflow::test
