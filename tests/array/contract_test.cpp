// Errors, streams and memory; and the fused examples.

#include <changed_pixels.h>
#include <faded.h>

#include <cmath>

#include "src/views.h"
#include "tests/array/support.h"
#include "tests/support/allocations.h"
#include "tests/support/gate.h"

namespace haliflow::test {
namespace {

using ArrayContract = ArrayTest;
RUN_ON_EACH_DEVICE(ArrayContract);

TEST_P(ArrayContract, MismatchesAreRefusedAndNothingIsWritten) {
  const Image old = random_samples({20, 10}, SampleType::u8);
  const MutableImageView out = place(old);
  const ImageView image = place(old);
  const ImageView wide = place(random_samples({20, 10}, SampleType::s16));
  const ImageView colour =
      place(random_samples({20, 10, SampleType::u8, Channels::rgb}, SampleType::u8));
  const ImageView elsewhere(old.data(), old.format(),
                            device().location().is_host() ? Location::cuda() : Location::host());
  const auto refuses = [&](const std::function<void()>& call, const auto&... words) {
    EXPECT_THAT(call, is_refused_with(words...));
  };
  refuses([&] { ops().add(image, image.crop(0, 0, 19, 10), out); }, "19x10", "20x10");
  refuses([&] { ops().add(image, wide, out); }, "s16", "u8");
  refuses([&] { ops().add(colour, colour, out); }, "output", "3 channels");
  refuses([&] { ops().add(image, elsewhere, out); }, "second image", "runs on");
  refuses([&] { ops().add(image, image, out, wide); }, "mask");
  refuses([&] { ops().add(1, 2, out); }, "scalar");
  refuses([&] { ops().add(image, Scalar(1, 2), out); }, "scalar", "is 2");
  refuses([&] { ops().multiply(image, NAN, out); }, "scalar", "nan");
  refuses([&] { ops().add(out.crop(0, 0, 19, 10), 1, out.crop(1, 0, 19, 10)); }, "overlaps");
  refuses([&] { ops().laplacian(out.crop(0, 1, 20, 9), out.crop(0, 0, 20, 9)); }, "overlaps");
  const MutableImageView total = place(random_samples({20, 10}, SampleType::f32));
  const ImageView within_total(total.data(), old.format(), total.location());
  refuses([&] { ops().accumulate(image, total, within_total); }, "overlaps");
  for (const std::ptrdiff_t pitch : {0, 19}) {
    const MutableImageView folded(out.data(), out.format(), {pitch, 1, 1}, out.location());
    refuses([&] { ops().add(image, 1, folded); }, "overlaps itself");
    refuses([&] { ops().compare(image, Relation::less, 1, folded); }, "overlaps itself");
    refuses([&] { ops().merge(std::array{image}, folded); }, "overlaps itself");
    refuses([&] { ops().split(image, std::array{folded}); }, "overlaps itself");
  }
  const MutableImageView flat(total.data(), flow_format(20, 10), {0, 8, 4}, total.location());
  refuses([&] { TvL1(device()).enqueue(image, image, flat); }, "the flow", "overlaps itself");
  refuses([&] { ops().laplacian(image, out, 4); }, "size is 4");
  refuses([&] { ops().box_filter(image, out, 2); }, "odd");
  refuses([&] { ops().accumulate(image, out); }, "f32 or f64");
  refuses([&] { ops().multiply_spectra(image, image, out); }, "u8", "f32 or f64");
  refuses([&] { ops().blend(image, image, image, image, out); }, "weights", "f32");
  refuses([&] { ops().split(colour, std::array{out, out, out}); }, "twice");
  refuses([&] { ops().merge(std::array{image, image}, out); }, "planes");
  refuses([&] { ops().extremes(colour); }, "1 channel");
  refuses([&] { ops().enqueue_sum(image, out); }, "1x1 f64");
  refuses([&] { ops().apply(faded, wide, wide, out); }, "s16", "u8");
  EXPECT_TRUE(same_bits(out, old));
}

TEST_P(ArrayContract, TheCasesThatOtherLibrariesGetWrongAreRight) {
  const auto pixel = [&](Channels channels, std::array<int, 3> values) {
    return place(make_image({1, 1, SampleType::u8, channels},
                            [&](int, int, int c) { return values.at(c); }));
  };
  for (const auto& [value, relation, scalar] : {std::tuple{11, Relation::greater, 10.6},
                                                {11, Relation::not_equal, 10.6},
                                                {255, Relation::less, 300}}) {
    const MutableImageView verdict = pixel(Channels::grey, {});
    ops().compare(pixel(Channels::grey, {value}), relation, scalar, verdict);
    EXPECT_TRUE(has(verdict, [](int, int, int) { return 255; })) << value << ' ' << scalar;
  }
  const MutableImageView colour = pixel(Channels::rgb, {64, 128, 192});
  for (const MutableImageView& out : {pixel(Channels::rgb, {}), colour}) {
    ops().absdiff(colour, 64, out);
    EXPECT_TRUE(has(out, [](int, int, int c) { return 64 * c; }));
  }
  const ImageView table = place(make_image({5, 3}, [](int x, int y, int) { return x + 10 * y; }));
  const MutableImageView row = place(random_samples({5, 1}, SampleType::s32));
  const MutableImageView column = place(random_samples({1, 3}, SampleType::s32));
  ops().reduce_to_row(table, Reduction::sum, row);
  ops().reduce_to_column(table, Reduction::sum, column);
  EXPECT_TRUE(has(row, [](int x, int, int) { return 3 * x + 30; }));
  EXPECT_TRUE(has(column, [](int, int y, int) { return 10 + 50 * y; }));
}

TEST_P(ArrayContract, CropsBesideEachOtherAndChannelsOfOneImageAreApart) {
  const Image old = random_samples({20, 10, SampleType::u8, Channels::rgb}, SampleType::u8);
  const MutableImageView image = place(old);
  ops().max(image.crop(0, 0, 10, 10), 0, image.crop(10, 0, 10, 10));
  ops().max(channel_of(image, 0), 0, channel_of(image, 2));
  EXPECT_TRUE(has(image, [&](int x, int y, int c) { return sample(old, x % 10, y, c % 2); }));
}

TEST_P(ArrayContract, TheStrideOfAnAxisOfOneDoesNotKeepAViewFromBeingInPlace) {
  const MutableImageView row = place(make_image({9, 1}, [](int x, int, int) { return x; }));
  ops().add(ImageView(row.data(), row.format(), {0, 1, 99}, row.location()), 1, row);
  EXPECT_TRUE(has(row, [](int x, int, int) { return x + 1; }));
}

TEST_P(ArrayContract, SolversAndPngRefuseTheOtherTypes) {
  const Image image = random_samples({20, 10}, SampleType::s16);
  EXPECT_THAT([&] { TvL1(device()).compute(image, image); },
              is_refused_with("s16", "u8, u16 or f32"));
  EXPECT_THAT([&] { Warper(device()).warp(image, uniform_flow(20, 10, 0, 0)); },
              is_refused_with("s16"));
  EXPECT_THROW(write_image(testing::TempDir() + "signed.png", image), FileError);
}

TEST_P(ArrayContract, FusedExpressionsEqualTheirChains) {
  for_each_shape(SampleType::u8, [&](const ImageFormat& format) {
    const Image a = random_samples(format, SampleType::u8);
    const Image b = random_samples(format, SampleType::u8);
    const MutableImageView out = place(a);
    ops().absdiff(place(a), place(b), out);
    ops().compare(out, Relation::greater, 25.5, out);
    ops().min(out, 1, out);
    EXPECT_EQ(ops().sum(changed_pixels, place(a), place(b), {25.5}), ops().sum(out));
    ops().apply(faded, place(a), place(b), out, {0.25});
    EXPECT_TRUE(has(out, [&](int x, int y, int c) {
      return 0.75L * sample(a, x, y, c) + 0.25L * sample(b, x, y, c);
    }));
  });
}

TEST_P(ArrayContract, ARepeatedCallTakesNoMemory) {
  const MutableImageView image =
      place(random_samples({64, 64, SampleType::u8, Channels::rgb}, SampleType::u8));
  const ImageView mask = place(random_mask(image.format()));
  const MutableImageView grey = place(random_samples({64, 64}, SampleType::u8));
  const MutableImageView floats = place(random_samples({64, 64}, SampleType::f32, false));
  const auto calls = [&] {
    ops().add(image, 1, image, mask);
    ops().compare(mask, Relation::less, 9.5, grey);
    ops().in_range(image, 9, 99, grey);
    ops().sum(image, mask);
    ops().distance(grey, mask, Norm::l2);
    ops().extremes(grey, mask);
    ops().reduce_to_row(mask, Reduction::mean, grey.crop(0, 0, 64, 1));
    ops().reduce_to_column(mask, Reduction::max, grey.crop(0, 0, 1, 64));
    ops().multiply_spectra(floats, floats, floats);
    ops().accumulate(grey, floats, mask);
    ops().blend(grey, mask, floats, floats, grey);
    ops().split(mask, std::array{grey});
    ops().merge(std::array{mask, mask, mask}, image);
    ops().laplacian(image, image);
    ops().box_filter(image, image, 99);
    ops().resize(mask, grey.crop(0, 0, 20, 20));
    return std::pair(ops().workspace_bytes(), allocations_so_far());
  };
  const auto first = calls();
  EXPECT_EQ(calls(), first);
}

using ArrayGpu = ArrayTest;
INSTANTIATE_TEST_SUITE_P(, ArrayGpu, testing::Values("cuda"),
                         [](const auto& name) { return name.param; });

TEST_P(ArrayGpu, CallsNeverWaitAndFollowEarlierWork) {
  const Stream stream(device());
  ArrayOps own(device(), stream);
  const ImageView ones = place(make_image({64, 8}, [](int, int, int) { return 1; }));
  const MutableImageView late = place(random_samples({64, 8}, SampleType::u8));
  const MutableImageView total = place(random_samples({1, 1}, SampleType::f64));
  const MutableImageView blurred = place(random_samples({64, 8}, SampleType::u8));
  const auto enqueue = [&] {
    own.add(late, late, late);
    own.enqueue_sum(late, total);
    own.box_filter(ones, blurred, 3);
    own.gaussian_blur(ones, blurred, 2);
  };
  enqueue();
  Gate gate(device(), stream);
  enqueue_copy(ones, late, stream);
  enqueue();
  gate.open();
  EXPECT_TRUE(has(total, [](int, int, int) { return 1024; }));
}

TEST_P(ArrayGpu, EachCallOfALongChainSeesTheWritesOfTheOneBefore) {
  constexpr int kCalls = 200;
  for (const ImageFormat& format : {ImageFormat{64, 8}, ImageFormat{2048, 1024}}) {
    const auto zero = [](int, int, int) { return 0; };
    const std::array images = {place(make_image(format, zero)), place(make_image(format, zero))};
    const MutableImageView totals = place(make_image({kCalls, 1, SampleType::f64}, zero));
    for (int i = 0; i < kCalls; ++i) {
      ops().add(images[i % 2], 1, images[1 - i % 2]);
      ops().enqueue_sum(images[1 - i % 2], totals.crop(i, 0, 1, 1));
    }
    EXPECT_TRUE(
        has(totals, [&](int x, int, int) { return (x + 1.0) * format.width * format.height; }));
  }
}

}  // namespace
}  // namespace haliflow::test
