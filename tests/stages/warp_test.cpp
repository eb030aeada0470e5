// The stages before and after a warp's iterations.

#include "tests/reference/warp.h"
#include "kernels/linearize_brightness.h"
#include "kernels/linearize_normalised.h"
#include "kernels/weighted_median.h"
#include "kernels/weighted_median_illumination.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Stack;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

class WarpStage : public StageTest {
 protected:
  template <typename Kernel, typename Reference, typename... Parameters>
  void check_linearization(const Kernel& kernel, const Reference& expected,
                           Parameters... parameters) {
    for (const Size size : sizes()) {
      const Stack images = random_planes(size, 2, 0, 255);
      // Many vectors leave the image.
      const Stack flow = random_flow(size, 6);
      const Planes terms = blank(size, 3);
      run([&](Queue& queue) {
        queue.launch(kernel, upload({images[0]}), upload({images[1]}), upload(flow), size.width,
                     parameters..., terms);
      });
      EXPECT_TRUE(matches(terms, expected(images, flow), 5e-3));
    }
  }
};
RUN_ON_EACH_DEVICE(WarpStage);

TEST_P(WarpStage, BrightnessTermsWarpTheImageAndItsDifferences) {
  check_linearization(kernels::linearize_brightness, reference::linearize_brightness);
}

TEST_P(WarpStage, NormalisedTermsStopAtTheBorder) {
  check_linearization(
      kernels::linearize_normalised,
      [](const Stack& images, const Stack& flow) {
        return linearize_normalised(images, flow, 0.25);
      },
      0.25F);
}

TEST_P(WarpStage, MedianIsWeightedByLikenessAndFit) {
  for (const Size size : sizes()) {
    for (const int spacing : {1, 4, 64}) {
      const int unknowns = spacing == 4 ? 3 : 2;
      const Stack primal = random_planes(size, unknowns, -2, 2);
      const Stack terms = random_planes(size, 3, -2, 2);
      const Stack images = random_planes(size, 2, 100, 140);
      const Planes filtered = blank(size, unknowns);
      run([&](Queue& queue) {
        queue.launch(
            primal.size() == 3 ? kernels::weighted_median_illumination : kernels::weighted_median,
            upload(primal), upload(terms), upload(images), size.width, spacing, filtered);
      });
      // Rounding decides where the weights split evenly.
      EXPECT_TRUE(matches(filtered, weighted_median(primal, terms, images[0], spacing), 0, 1e-4));
    }
  }
}

}  // namespace
}  // namespace haliflow::test
