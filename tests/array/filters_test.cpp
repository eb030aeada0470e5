#include <algorithm>
#include <cmath>

#include "src/sample_types.h"
#include "tests/array/support.h"

namespace haliflow::test {
namespace {

using ArrayFilters = ArrayTest;
RUN_ON_EACH_DEVICE(ArrayFilters);

int mirrored(int at, int length) {
  while (length > 1 && (at < 0 || at >= length)) {
    at = at < 0 ? -at : 2 * (length - 1) - at;
  }
  return length > 1 ? at : 0;
}

Exact laplacian_at(const Image& image, int x, int y, int channel, int size) {
  const std::vector<std::vector<int>> bends = {
      {1, -2, 1}, {1, -2, 1}, {1, 0, -2, 0, 1}, {1, 2, -1, -4, -1, 2, 1}};
  const std::vector<std::vector<int>> smooths = {
      {0, 1, 0}, {1, 2, 1}, {1, 4, 6, 4, 1}, {1, 6, 15, 20, 15, 6, 1}};
  const std::vector<int>& bend = bends[size / 2];
  const std::vector<int>& smooth = smooths[size / 2];
  const auto taps = static_cast<int>(bend.size());
  Exact total = 0;
  for (int j = 0; j < taps; ++j) {
    for (int i = 0; i < taps; ++i) {
      total += (bend[i] * smooth[j] + smooth[i] * bend[j]) *
               sample(image, mirrored(x + i - taps / 2, image.width()),
                      mirrored(y + j - taps / 2, image.height()), channel);
    }
  }
  return total;
}

Exact at_edge_repeated(const Image& image, int x, int y, int channel) {
  return sample(image, std::clamp(x, 0, image.width() - 1), std::clamp(y, 0, image.height() - 1),
                channel);
}

TEST_P(ArrayFilters, LaplaciansEqualTheirKernelsForEachPairOfTypes) {
  using enum SampleType;
  for (const auto& types : std::vector<std::pair<SampleType, SampleType>>{
           {u8, u8}, {u8, s16}, {f32, f32}, {f64, f64}, {u8, f32}, {u16, s32}}) {
    for (const int size : {1, 3, 5, 7}) {
      for_each_shape(types.first, [&](const ImageFormat& format) {
        const Image image = random_samples(format, types.first, false);
        const bool scales = uniform(random_, 0, 1) == 0;
        const MutableImageView out =
            place(types.first == types.second ? image : random_samples(format, types.second));
        const bool is_in_place = types.first == types.second && format.height == 1;
        ops().laplacian(is_in_place ? out : place(image), out, size, scales ? 0.125 : 1,
                        scales ? 64 : 0);
        EXPECT_TRUE(has(
            out,
            [&](int x, int y, int c) {
              return laplacian_at(image, x, y, c, size) / (scales ? 8 : 1) + (scales ? 64 : 0);
            },
            types.first == f32   ? 0.05
            : types.first == f64 ? 1e-9
                                 : 0))
            << size;
      });
    }
  }
  const MutableImageView impulse =
      place(make_image({208, 140, f32}, [](int x, int y, int) { return x == 9 && y == 64; }));
  ops().laplacian(impulse, impulse, 1, 2);
  EXPECT_TRUE(has(impulse, [](int x, int y, int) {
    const int distance = std::abs(x - 9) + std::abs(y - 64);
    return distance == 0 ? -8 : distance == 1 ? 2 : 0;
  }));
}

/// The image under a square window with these weights along each axis.
Samples blurred(const Image& image, int radius, const std::function<double(int)>& weight) {
  return [=](int x, int y, int c) {
    Exact total = 0;
    Exact weights = 0;
    for (int j = -radius; j <= radius; ++j) {
      for (int i = -radius; i <= radius; ++i) {
        total += weight(i) * weight(j) * at_edge_repeated(image, x + i, y + j, c);
        weights += weight(i) * weight(j);
      }
    }
    return total / weights;
  };
}

TEST_P(ArrayFilters, BlursEqualTheirWindows) {
  using enum SampleType;
  for (const SampleType type : {u8, s8, u16, s16, f32}) {
    for_each_shape(type, [&](const ImageFormat& format) {
      const Image image = random_samples(format, type, false);
      const int radius = uniform(random_, 0, 5);
      const bool is_box = uniform(random_, 0, 1) == 0;
      const MutableImageView out = place(image);
      const ImageView source = uniform(random_, 0, 1) == 0 ? out : place(image);
      is_box ? ops().box_filter(source, out, 2 * radius + 1)
             : ops().gaussian_blur(source, out, 1.5, 2 * radius + 1);
      const auto weight = [&](int i) { return is_box ? 1 : std::exp(-i * i / 4.5); };
      EXPECT_TRUE(has(out, blurred(image, radius, weight), is_float(type) ? 1e-3 : 1));
    });
  }
}

TEST_P(ArrayFilters, BlursHaveNoSeamsAndTakeWideWindows) {
  for (const auto& [format, radius] :
       {std::pair(ImageFormat{703, 37, SampleType::u8, Channels::rgb}, 2),
        std::pair(ImageFormat{530, 1, SampleType::u8, Channels::rgba}, 32),
        std::pair(ImageFormat{70, 9}, 33)}) {
    const Image image = random_samples(format, format.type);
    const MutableImageView out = place(random_samples(format, SampleType::f32));
    ops().box_filter(place(image), out, 2 * radius + 1);
    EXPECT_TRUE(has(out, blurred(image, radius, [](int) { return 1; }), 1e-3));
  }
}

TEST_P(ArrayFilters, ResizingKeepsInfinityAndSpreadsNanOnlyByWeight) {
  const Image image = make_image({5, 3, SampleType::f32}, [](int x, int y, int) {
    return y != 1 ? 1 : std::array<double, 5>{INFINITY, INFINITY, 2, NAN, 3}[x];
  });
  const MutableImageView same = place(random_samples(image.format(), SampleType::f32));
  ops().resize(place(image), same);
  EXPECT_TRUE(has(same, [&](int x, int y, int) { return sample(image, x, y); }));
  const MutableImageView wider = place(random_samples({5, 1}, SampleType::f32));
  ops().resize(place(image).crop(0, 1, 3, 1), wider);
  EXPECT_TRUE(has(wider, [](int x, int, int) { return x < 4 ? INFINITY : 2; }));
}

TEST_P(ArrayFilters, ResizingAlignsPixelCentres) {
  for_each_shape(SampleType::f32, [&](ImageFormat format) {
    const Image image = random_samples(format, format.type, false);
    format.width = uniform(random_, 1, 70);
    format.height = uniform(random_, 1, 9);
    const MutableImageView out = place(random_samples(format, format.type));
    ops().resize(place(image), out);
    EXPECT_TRUE(has(
        out,
        [&](int x, int y, int c) {
          const Exact at_x = (x + 0.5L) * image.width() / format.width - 0.5L;
          const Exact at_y = (y + 0.5L) * image.height() / format.height - 0.5L;
          const auto left = static_cast<int>(std::floor(at_x));
          const auto top = static_cast<int>(std::floor(at_y));
          const auto along = [&](int row) {
            return std::lerp(at_edge_repeated(image, left, row, c),
                             at_edge_repeated(image, left + 1, row, c), at_x - left);
          };
          return std::lerp(along(top), along(top + 1), at_y - top);
        },
        0.1));
  });
}

}  // namespace
}  // namespace haliflow::test
