#include "tests/reference/brox.h"

#include "generators/brox/system.h"
#include "kernels/brox_gradients.h"
#include "kernels/brox_relax.h"
#include "kernels/brox_relax_small.h"
#include "kernels/brox_weigh.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Stack;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

using BroxStage = StageTest;
RUN_ON_EACH_DEVICE(BroxStage);

TEST_P(BroxStage, GradientsAreFivePointWithTheEdgeRepeated) {
  for (const Size size : sizes()) {
    const Stack images = random_planes(size, 2, 0, 255);
    const Planes result = blank(size, 6);
    run([&](Queue& queue) {
      queue.launch(kernels::brox_gradients, upload(images), size.width, 0.125F, result);
    });
    EXPECT_TRUE(matches(result.slice(0, 3), brox_gradients(images[0], 0.125), 1e-3));
    EXPECT_TRUE(matches(result.slice(3, 3), brox_gradients(images[1], 0.125), 1e-3));
  }
}

TEST_P(BroxStage, WeightsAndAnyNumberOfSweepsMatch) {
  const std::vector<Size> all = sizes();
  for (const auto& relax : {kernels::brox_relax_small, kernels::brox_relax}) {
    const auto& twin = device().location().is_host() ? relax.cpu : relax.cuda;
    SCOPED_TRACE(twin.name);
    for (const Size size : all) {
      const Stack terms = random_planes(size, 9, -20, 20);
      const Stack flow = random_planes(size, 2, -1, 1);
      const Planes system = blank(size, kBroxPlanes);
      run([&](Queue& queue) {
        queue.launch(kernels::brox_weigh, upload(terms), upload(flow), size.width, 0.25F, 3.0F,
                     system);
      });
      for (int sweeps = 1; sweeps <= twin.traits.fused_steps; ++sweeps) {
        const BroxOptions options{.alpha = 0.25, .gamma = 3, .sweeps = sweeps, .relaxation = 1.75};
        const Planes result = blank(size, 2);
        run([&](Queue& queue) {
          queue.launch(relax, system, upload(flow), size.width, size.height, 1.75F, sweeps, result);
        });
        EXPECT_TRUE(matches(result, brox_inner_iteration(terms, flow, options), 1e-4))
            << sweeps << " sweeps";
      }
    }
  }
}

}  // namespace
}  // namespace haliflow::test
