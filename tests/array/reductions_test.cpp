#include <climits>
#include <cmath>

#include "src/sample_types.h"
#include "src/views.h"
#include "tests/array/support.h"

namespace haliflow::test {
namespace {

class ArrayReductions : public ArrayTest {
 protected:
  /// The sum and the greatest of `term` over the pixels in the mask, and one channel or all (-1).
  static std::pair<double, double> fold(const ImageFormat& format, const Image& mask, int channel,
                                        const Samples& term) {
    Exact total = 0;
    Exact greatest = 0;
    for (int i = 0; i < format.width * format.height * channel_count(format.channels); ++i) {
      const int c = i / (format.width * format.height);
      const int x = i % format.width;
      const int y = i / format.width % format.height;
      if (sample(mask, x, y) != 0 && (channel < 0 || c == channel)) {
        total += term(x, y, c);
        greatest = std::max(greatest, term(x, y, c));
      }
    }
    return {total, greatest};
  }

  void check_sums(const ImageFormat& format, bool is_masked) {
    const Image a = random_samples(format, format.type, false);
    const Image b = random_samples(format, format.type, false);
    const Image mask =
        is_masked ? random_mask(format)
                  : make_image({format.width, format.height}, [](int, int, int) { return 1; });
    const ImageView first = place(a);
    const ImageView second = place(b);
    const Mask where = is_masked ? Mask(place(mask)) : Mask();
    const auto expect = [&](double found, double wanted, const char* what) {
      const bool is_exact = !is_float(format.type) && std::abs(wanted) < 0x1p53;
      EXPECT_NEAR(found, wanted, is_exact ? 0 : 1e-9 + 1e-13 * std::abs(wanted)) << what;
    };
    const Samples value = [&](int x, int y, int c) { return sample(a, x, y, c); };
    const Samples size = [&](int x, int y, int c) { return std::abs(value(x, y, c)); };
    const Samples gap = [&](int x, int y, int c) {
      return std::abs(value(x, y, c) - sample(b, x, y, c));
    };
    const auto squared = [](const Samples& term) {
      return [term](int x, int y, int c) { return term(x, y, c) * term(x, y, c); };
    };

    const std::array totals = {ops().sum(first, where), ops().absolute_sum(first, where),
                               ops().squared_sum(first, where)};
    for (int c = 0; c < 4; ++c) {
      expect(totals[0][c], fold(format, mask, c, value).first, "sum");
      expect(totals[1][c], fold(format, mask, c, size).first, "absolute sum");
      expect(totals[2][c], fold(format, mask, c, squared(size)).first, "squared sum");
    }
    for (const bool of_gap : {false, true}) {
      const auto norm = [&](Norm kind) {
        return of_gap ? ops().distance(first, second, kind, where) : ops().norm(first, kind, where);
      };
      const Samples& term = of_gap ? gap : size;
      expect(norm(Norm::l1), fold(format, mask, -1, term).first, "L1");
      const double length = std::sqrt(fold(format, mask, -1, squared(term)).first);
      EXPECT_NEAR(norm(Norm::l2), length, 1e-13 * length);
      expect(norm(Norm::infinity), fold(format, mask, -1, term).second, "infinity");
    }
    EXPECT_EQ(ops().count_non_zeros(first, where), fold(format, mask, -1, [&](int x, int y, int c) {
                                                     return value(x, y, c) != 0;
                                                   }).first);
  }

  static auto fields(const Extremes& all) {
    return std::tuple(all.min, all.max, all.min_x, all.min_y, all.max_x, all.max_y);
  }

  static Extremes extremes_of(const ImageView& image, const std::optional<Image>& mask) {
    Extremes wanted;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        const auto value = static_cast<double>(sample(image, x, y));
        const bool counts = !std::isnan(value) && (!mask || sample(*mask, x, y) != 0);
        if (counts && (wanted.min_x < 0 || value < wanted.min)) {
          std::tie(wanted.min, wanted.min_x, wanted.min_y) = std::tuple(value, x, y);
        }
        if (counts && (wanted.max_x < 0 || value > wanted.max)) {
          std::tie(wanted.max, wanted.max_x, wanted.max_y) = std::tuple(value, x, y);
        }
      }
    }
    return wanted;
  }

  void check_extremes(const Image& image, const std::optional<Image>& mask) {
    EXPECT_EQ(fields(ops().extremes(place(image), mask ? Mask(place(*mask)) : Mask())),
              fields(extremes_of(image, mask)));
  }

  void check_lines(const Image& image) {
    const ImageView placed = place(image);
    for (int kind = 0; kind < 8; ++kind) {
      const auto reduction = static_cast<Reduction>(kind / 2);
      const bool to_row = kind % 2 == 0;
      const int length = to_row ? image.height() : image.width();
      const SampleType type = is_float(image.type()) || kind < 2 ? SampleType::f64 : image.type();
      const MutableImageView out = place(random_samples(
          {to_row ? image.width() : 1, to_row ? 1 : image.height(), type, image.channels()}, type));
      to_row ? ops().reduce_to_row(placed, reduction, out)
             : ops().reduce_to_column(placed, reduction, out);
      EXPECT_TRUE(has(
          out,
          [&](int x, int y, int c) {
            Exact result = reduction == Reduction::min   ? INFINITY
                           : reduction == Reduction::max ? -INFINITY
                                                         : 0;
            for (int i = 0; i < length; ++i) {
              const Exact value = sample(image, to_row ? x : i, to_row ? i : y, c);
              result = reduction == Reduction::min   ? std::min(result, value)
                       : reduction == Reduction::max ? std::max(result, value)
                                                     : result + value;
            }
            return reduction == Reduction::mean ? result / length : result;
          },
          is_float(image.type()) ? 1e-9 : 0))
          << kind;
    }
  }
};
RUN_ON_EACH_DEVICE(ArrayReductions);

TEST_P(ArrayReductions, SumsNormsAndCountsEqualPlainLoops) {
  for (const SampleType type : kAllTypes) {
    for_each_shape(
        type, [&](const ImageFormat& format) { check_sums(format, uniform(random_, 0, 2) == 0); });
  }
}

TEST_P(ArrayReductions, ExtremesAreTheFirstInRowOrderAndIgnoreNan) {
  for (const SampleType type : kAllTypes) {
    for_each_shape(type, [&](ImageFormat format) {
      format.channels = Channels::grey;
      check_extremes(random_samples(format, type), std::nullopt);
      check_extremes(random_samples(format, type), random_mask(format));
    });
    for (const double only : {NAN, INFINITY, -INFINITY}) {
      const Image flat = make_image(
          {16, 3, type}, [&](int, int, int) { return static_cast<double>(narrowed(type, only)); });
      check_extremes(flat, std::nullopt);
      check_extremes(flat, make_image({16, 3}, [](int, int, int) { return 0; }));
    }
  }
}

TEST_P(ArrayReductions, RowsAndColumnsEqualPlainLoops) {
  for (const SampleType type : kAllTypes) {
    for_each_shape(
        type, [&](const ImageFormat& format) { check_lines(random_samples(format, type, false)); });
  }
}

TEST_P(ArrayReductions, ManyBlocksAddUpAndNothingOverflows) {
  for (const ImageFormat& format : {ImageFormat{1616, 301}, ImageFormat{7001, 33, SampleType::s16},
                                    ImageFormat{3, 20000, SampleType::f32}}) {
    check_sums(format, false);
    check_extremes(random_samples(format, format.type, false), std::nullopt);
    check_lines(random_samples(format, format.type, false));
  }
  EXPECT_EQ(ops().sum(place(
                make_image({8, 1, SampleType::s32}, [](int, int, int) { return INT_MAX; })))[0],
            17179869176);
  EXPECT_EQ(
      ops().squared_sum(place(make_image({2048, 1024}, [](int, int, int) { return 255; })))[0],
      65025.0 * 2048 * 1024);
}

TEST_P(ArrayReductions, LargeCropsAgreeWithPlainLoopsAndTiesGoToTheFirst) {
  using enum SampleType;
  for (const ImageFormat& format :
       {ImageFormat{4112, 2400}, ImageFormat{2064, 700, s8}, ImageFormat{2064, 700, u16},
        ImageFormat{2064, 1200, f32}, ImageFormat{1040, 300, u8, Channels::rgb}}) {
    // About ten each of the least and the greatest.
    const int rarity = format.width * format.height / 10;
    const Image image = make_image(format, [&](int, int, int) {
      const int draw = uniform(random_, 0, rarity);
      return draw == 0 ? 0 : draw == 1 ? 120 : 1 + draw % 100;
    });
    const ImageView placed = place(image);
    // Whole, with aligned rows, unaligned, and narrower than a GPU's stretch.
    for (const auto& [left, width] : {std::pair(0, format.width), std::pair(16, format.width - 32),
                                      std::pair(3, format.width - 8), std::pair(5, 201)}) {
      SCOPED_TRACE(to_string(format) + " from " + std::to_string(left));
      const ImageView expected = image.crop(left, 0, width, format.height);
      const ImageView crop = placed.crop(left, 0, width, format.height);
      Totals totals = {};
      for (int c = 0; c < channel_count(format.channels); ++c) {
        for (int i = 0; i < width * format.height; ++i) {
          totals[c] += static_cast<double>(sample(expected, i % width, i / width, c));
        }
      }
      EXPECT_EQ(ops().sum(crop), totals);
      if (format.channels == Channels::grey) {
        EXPECT_EQ(fields(ops().extremes(crop)), fields(extremes_of(expected, std::nullopt)));
      }
    }
  }
}

TEST_P(ArrayReductions, ZerosGiveZerosWithoutASign) {
  const ImageView zeros =
      place(make_image({700, 90, SampleType::f32}, [](int, int, int) { return 0; }));
  const MutableImageView column = place(random_samples({1, 90}, SampleType::f64));
  ops().reduce_to_column(zeros, Reduction::sum, column);
  ops().synchronize();
  const Extremes found = ops().extremes(zeros);
  for (const double zero : {ops().sum(zeros)[0], ops().norm(zeros, Norm::infinity), found.min,
                            found.max, Image(column, Location::host()).at<double>(0, 0)}) {
    EXPECT_TRUE(zero == 0 && !std::signbit(zero)) << zero;
  }
}

TEST_P(ArrayReductions, NanSpreadsThroughSumsAndCountsAsNotZero) {
  const ImageView image = place(make_image({5, 1, SampleType::f32}, [](int x, int, int) {
    return std::array<double, 5>{0, -0.0, NAN, 1e-40, -2}[x];
  }));
  EXPECT_TRUE(std::isnan(ops().sum(image)[0]));
  EXPECT_EQ(ops().count_non_zeros(image), 3);
  EXPECT_EQ(ops().norm(image, Norm::infinity), 2);
}

TEST_P(ArrayReductions, ResultsCanStayOnTheDevice) {
  const ImageView image =
      place(make_image({3, 2}, [](int x, int y, int) { return 5 + x - 2 * y; }));
  const MutableImageView numbers =
      place(make_image({11, 1, SampleType::f64}, [](int, int, int) { return 0; }));
  ops().enqueue_extremes(image, numbers.crop(0, 0, 6, 1));
  ops().enqueue_sum(image, numbers.crop(6, 0, 1, 1));
  ops().enqueue_absolute_sum(image, numbers.crop(7, 0, 1, 1));
  ops().enqueue_squared_sum(image, numbers.crop(8, 0, 1, 1));
  ops().enqueue_norm(image, Norm::infinity, numbers.crop(9, 0, 1, 1));
  EXPECT_TRUE(has(
      numbers, [](int x, int, int) { return std::array{3, 7, 0, 1, 2, 0, 30, 30, 160, 7, 0}[x]; }));
}

}  // namespace
}  // namespace haliflow::test
