#include "tests/reference/resampling.h"

#include "kernels/extract_texture.h"
#include "kernels/reduce.h"
#include "kernels/resize.h"
#include "tests/support/images.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Plane;
using reference::Stack;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

using ResamplingStage = StageTest;
RUN_ON_EACH_DEVICE(ResamplingStage);

TEST_P(ResamplingStage, ResizeIsBilinearWithAGainForEachPlane) {
  for (const Size size : sizes()) {
    const Stack source = random_planes(size, 3, -4, 4);
    const Planes resized = blank({uniform(random_, 1, 90), uniform(random_, 1, 60)}, 3);
    run([&](Queue& queue) {
      queue.launch(kernels::resize, upload(source), size.width, 1.25F, 0.625F, -0.375F, 0.125F,
                   2.0F, 3.0F, resized);
    });
    Stack expected;
    for (const double gain : {2, 3, 1}) {
      const Plane& plane = source[expected.size()];
      expected.push_back(Plane::of(resized.size.width, resized.size.height, [&](int x, int y) {
        return gain * bilinear(plane, x * 1.25 - 0.375, y * 0.625 + 0.125);
      }));
    }
    EXPECT_TRUE(matches(resized, expected, 1e-5));
  }
}

TEST_P(ResamplingStage, ReduceIsATentFilterAtAnyRatio) {
  for (const Size size : sizes()) {
    for (const int percent : {100, 75, 50, 13}) {
      const Stack source = random_planes(size, 2, 0, 255);
      const Size small{std::max(1, size.width * percent / 100),
                       std::max(1, size.height * percent / 100)};
      const Planes reduced = blank(small, 2);
      run([&](Queue& queue) {
        queue.launch(kernels::reduce, upload(source), size.width,
                     static_cast<float>(size.width) / small.width,
                     static_cast<float>(size.height) / small.height, reduced);
      });
      // Positions near x = 600 are rounded to 6e-5 of a pixel.
      EXPECT_TRUE(matches(reduced,
                          {reduce(source[0], small.width, small.height),
                           reduce(source[1], small.width, small.height)},
                          0.02));
    }
  }
}

TEST_P(ResamplingStage, TextureIsABandPass) {
  for (const Size size : sizes()) {
    const Stack images = random_planes(size, 2, 0, 255);
    const Planes result = blank(size, 2);
    run([&](Queue& queue) {
      queue.launch(kernels::extract_texture, upload(images), size.width, 0.125F, result);
    });
    EXPECT_TRUE(matches(result, {texture(images[0], 0.125), texture(images[1], 0.125)}, 1e-3));
  }
}

}  // namespace
}  // namespace haliflow::test
