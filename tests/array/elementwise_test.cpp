#include <cmath>
#include <map>

#include "src/array/table.h"
#include "src/sample_types.h"
#include "tests/array/support.h"

namespace haliflow::test {
namespace {

using array::Operation;

using ArrayElements = ArrayTest;
RUN_ON_EACH_DEVICE(ArrayElements);

struct Arithmetic {
  void (ArrayOps::*call)(const Operand&, const Operand&, const MutableImageView&, const Mask&);
  std::function<double(double, double)> value;
};

/// Doubles hold every result that does not saturate, and round a float's once more without harm.
const std::map<Operation, Arithmetic>& arithmetic() {
  static const std::map<Operation, Arithmetic> operations = {
      {Operation::add, {&ArrayOps::add, std::plus()}},
      {Operation::subtract, {&ArrayOps::subtract, std::minus()}},
      {Operation::multiply, {&ArrayOps::multiply, std::multiplies()}},
      {Operation::absdiff,
       {&ArrayOps::absdiff, [](double a, double b) { return std::abs(a - b); }}},
      {Operation::min, {&ArrayOps::min, [](double a, double b) { return std::fmin(a, b); }}},
      {Operation::max, {&ArrayOps::max, [](double a, double b) { return std::fmax(a, b); }}}};
  return operations;
}

double at(const Image& image, int x, int y, int channel) {
  return static_cast<double>(sample(image, x, y, channel));
}

Scalar random_scalar(Channels channels, std::mt19937& random) {
  const auto value = [&] {
    constexpr std::array kValues = {0.0,  1.0,   -3.0,  0.5,    -2.5,       0.1,
                                    10.6, 255.0, 300.0, -129.0, 16777217.0, 1e12};
    return kValues[uniform(random, 0, kValues.size() - 1)];
  };
  switch (uniform(random, 0, 1) == 0 ? 1 : channel_count(channels)) {
    case 2:
      return {value(), value()};
    case 3:
      return {value(), value(), value()};
    case 4:
      return {value(), value(), value(), value()};
    default:
      return value();
  }
}

/// Float images take a scalar in their own type.
double as_seen_by(SampleType type, double scalar) {
  return type == SampleType::f32 ? static_cast<float>(scalar) : scalar;
}

TEST_P(ArrayElements, EachArithmeticKernelIsExactAlsoInPlaceAndUnderAMask) {
  for (const array::TableRow& row : array::kernel_table()) {
    if (!arithmetic().contains(row.operation)) {
      continue;
    }
    const Arithmetic& operation = arithmetic().at(row.operation);
    for_each_shape(row.from, [&](const ImageFormat& format) {
      const Image a = random_samples(format, row.from);
      const Image b = random_samples(format, row.from);
      const Image mask = random_mask(format);
      const auto expected = [&](int x, int y, int c) {
        return operation.value(at(a, x, y, c), at(b, x, y, c));
      };
      const MutableImageView second = place(b);
      const MutableImageView out = place(a);
      (ops().*operation.call)(place(a), second, out, place(mask));
      EXPECT_TRUE(has(out, [&](int x, int y, int c) {
        return sample(mask, x, y) != 0 ? expected(x, y, c) : at(a, x, y, c);
      }));
      (ops().*operation.call)(place(a), second, second, {});
      EXPECT_TRUE(has(second, expected));
    });
  }
}

TEST_P(ArrayElements, ScalarsOnEitherSideAreNotRoundedFirst) {
  for (const auto& entry : arithmetic()) {
    for (const SampleType type : kAllTypes) {
      for_each_shape(type, [&](const ImageFormat& format) {
        const Image image = random_samples(format, type);
        const Scalar scalar = random_scalar(format.channels, random_);
        const bool is_first = uniform(random_, 0, 1) == 0;
        const MutableImageView out = place(image);
        (ops().*entry.second.call)(is_first ? Operand(scalar) : out,
                                   is_first ? Operand(out) : scalar, out, {});
        EXPECT_TRUE(has(out,
                        [&](int x, int y, int c) {
                          const double number = as_seen_by(type, scalar[c]);
                          return is_first ? entry.second.value(number, at(image, x, y, c))
                                          : entry.second.value(at(image, x, y, c), number);
                        }))
            << static_cast<int>(entry.first) << " with " << scalar[0];
      });
    }
  }
}

TEST_P(ArrayElements, AnyTypeConvertsToAnyOtherAndHoldsADifference) {
  for (const SampleType from : kAllTypes) {
    for (const SampleType to : kAllTypes) {
      for_each_shape(from, [&](const ImageFormat& format) {
        const Image a = random_samples(format, from);
        const bool scales = uniform(random_, 0, 1) == 0;
        const double scale = scales ? 0.1 : 1;
        const double offset = scales ? -1 : 0;
        const MutableImageView out = place(random_samples(format, to));
        ops().convert(place(a), out, scale, offset);
        const auto fits_f32 = [](SampleType type) {
          return byte_count(type) < 4 || type == SampleType::f32;
        };
        const bool is_in_f32 =
            (from == SampleType::f32 || to == SampleType::f32) && fits_f32(from) && fits_f32(to);
        EXPECT_TRUE(has(out, [&](int x, int y, int c) {
          const double value = at(a, x, y, c);
          return is_in_f32 ? static_cast<float>(value) * static_cast<float>(scale) +
                                 static_cast<float>(offset)
                           : value * scale + offset;
        }));
        if (!is_float(from) && format.channels == Channels::grey) {
          const Image b = random_samples(format, from);
          ops().subtract(place(a), place(b), out);
          EXPECT_TRUE(
              has(out, [&](int x, int y, int c) { return at(a, x, y, c) - at(b, x, y, c); }));
        }
      });
    }
  }
}

TEST_P(ArrayElements, ComparisonsAreExactAndFalseForNan) {
  const std::array<std::function<bool(double, double)>, 6> relations = {
      std::equal_to(),   std::not_equal_to(), std::less(),
      std::less_equal(), std::greater(),      std::greater_equal()};
  for (const SampleType type : kAllTypes) {
    for_each_shape(type, [&](const ImageFormat& format) {
      const Image a = random_samples(format, type);
      const Image b = random_samples(format, type);
      const ImageView first = place(a);
      const ImageView second = place(b);
      const MutableImageView out = place(random_samples(format, SampleType::u8));
      for (int index = 0; index < 6; ++index) {
        const auto& holds = relations[index];
        const Scalar scalar =
            index == format.height ? Scalar(INFINITY) : random_scalar(format.channels, random_);
        ops().compare(first, static_cast<Relation>(index), second, out);
        EXPECT_TRUE(has(
            out, [&](int x, int y, int c) { return 255 * holds(at(a, x, y, c), at(b, x, y, c)); }));
        ops().compare(first, static_cast<Relation>(index), scalar, out);
        EXPECT_TRUE(has(out, [&](int x, int y, int c) {
          return 255 * holds(at(a, x, y, c), as_seen_by(type, scalar[c]));
        }));
        ops().compare(scalar, static_cast<Relation>(index), second, out);
        EXPECT_TRUE(has(out, [&](int x, int y, int c) {
          return 255 * holds(as_seen_by(type, scalar[c]), at(b, x, y, c));
        }));
      }
    });
  }
}

TEST_P(ArrayElements, APixelIsInRangeIfEveryChannelIs) {
  for (const SampleType type : kAllTypes) {
    for_each_shape(type, [&](const ImageFormat& format) {
      const Image image = random_samples(format, type);
      const std::array bounds = {random_samples(format, type), random_samples(format, type)};
      const std::array scalars = {
          format.channels == Channels::rgb ? Scalar(-300, -1.5, 0.1) : Scalar(-2.5), Scalar(300.5)};
      const MutableImageView out = place(random_mask(format));
      for (int kinds = 0; kinds < 4; ++kinds) {
        const auto is_image = [&](int side) { return (kinds >> side & 1) != 0; };
        const auto operand = [&](int side) {
          return is_image(side) ? Operand(place(bounds[side])) : scalars[side];
        };
        ops().in_range(place(image), operand(0), operand(1), out);
        EXPECT_TRUE(has(out, [&](int x, int y, int) {
          bool is_within = true;
          for (int c = 0; c < channel_count(format.channels); ++c) {
            const auto bound = [&](int side) {
              return is_image(side) ? at(bounds[side], x, y, c)
                                    : as_seen_by(type, scalars[side][c]);
            };
            is_within =
                is_within && bound(0) <= at(image, x, y, c) && at(image, x, y, c) <= bound(1);
          }
          return is_within ? 255 : 0;
        })) << kinds;
      }
    });
  }
}

TEST_P(ArrayElements, LargeImagesAreDividedWithoutSeams) {
  const Image image = random_samples({701, 333, SampleType::u8, Channels::rgb}, SampleType::u8);
  const MutableImageView out = place(image);
  ops().absdiff(out, Scalar(64, 128, 192), out);
  EXPECT_TRUE(
      has(out, [&](int x, int y, int c) { return std::abs(at(image, x, y, c) - 64 * (c + 1)); }));
  const Image tiny = make_image({640, 480, SampleType::f32}, [](int, int, int) { return 1e-40; });
  const MutableImageView doubled = place(tiny);
  ops().add(doubled, doubled, doubled);
  EXPECT_TRUE(has(doubled, [&](int, int, int) { return 2 * sample(tiny, 0, 0); }))
      << "denormals are kept";
}

}  // namespace
}  // namespace haliflow::test
