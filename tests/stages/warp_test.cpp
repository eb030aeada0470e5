// The stages before and after a warp's iterations.

#include <cmath>

#include "kernels/tvl1_linearize_brightness.h"
#include "kernels/tvl1_linearize_texture.h"
#include "kernels/tvl1_weighted_median.h"
#include "kernels/tvl1_weighted_median_illumination.h"
#include "tests/reference/tvl1.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Stack;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

class WarpStage : public StageTest {
 protected:
  template <typename Kernel, typename Reference>
  void check_linearization(const Kernel& kernel, const Reference& expected) {
    for (const Size size : sizes()) {
      const Stack images = random_planes(size, 2, 0, 255);
      // Many vectors leave the image. Multiples of 1/64 keep x + u exact in a float.
      Stack flow = random_planes(size, 2, -6, 6);
      for (reference::Plane& plane : flow) {
        plane = plane.map([&](int x, int y) { return std::round(plane(x, y) * 64) / 64; });
      }
      const Planes terms = blank(size, 3);
      run([&](Queue& queue) {
        queue.launch(kernel, upload(images), upload(flow), size.width, terms);
      });
      EXPECT_TRUE(matches(terms, expected(images, flow), 5e-3));
    }
  }
};
RUN_ON_EACH_DEVICE(WarpStage);

TEST_P(WarpStage, BrightnessTermsWarpTheImageAndItsDifferences) {
  check_linearization(kernels::tvl1_linearize_brightness, reference::linearize_brightness);
}

TEST_P(WarpStage, TextureTermsAreNormalisedAndStopAtTheBorder) {
  check_linearization(kernels::tvl1_linearize_texture, reference::linearize_texture);
}

TEST_P(WarpStage, MedianIsWeightedByLikenessAndFit) {
  for (const Size size : sizes()) {
    for (const auto& [spacing, unknowns] : {std::pair{1, 2}, {4, 3}, {64, 2}}) {
      const Stack primal = random_planes(size, unknowns, -2, 2);
      const Stack terms = random_planes(size, 3, -2, 2);
      const Stack images = random_planes(size, 2, 100, 140);
      const Planes filtered = blank(size, unknowns);
      run([&](Queue& queue) {
        queue.launch(primal.size() == 3 ? kernels::tvl1_weighted_median_illumination
                                        : kernels::tvl1_weighted_median,
                     upload(primal), upload(terms), upload(images), size.width, spacing, filtered);
      });
      // Rounding decides where the weights split evenly.
      EXPECT_TRUE(matches(filtered, weighted_median(primal, terms, images[0], spacing), 0, 1e-4));
    }
  }
}

}  // namespace
}  // namespace haliflow::test
