#include "tests/reference/farneback.h"

#include "kernels/farneback_iterate_13.h"
#include "kernels/farneback_iterate_13_small.h"
#include "kernels/farneback_iterate_15.h"
#include "kernels/farneback_iterate_15_small.h"
#include "src/farneback/expansion_pyramid.h"
#include "src/farneback/iteration.h"
#include "tests/stages/twins.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Stack;
using runtime::Queue;
using runtime::Size;

// Expansions have a layout of the device's choosing, so the pyramid is checked through an
// iteration, which uses all five coefficients of both images.
class FarnebackStage : public StageTest {
 protected:
  void check(Size size, const FarnebackOptions& options) {
    ExpansionPyramid pyramid(device(), options);
    FarnebackIteration iteration(device(), options);
    const auto lay_out = [&](void* memory) {
      runtime::Layout layout(memory);
      pyramid.lay_out(layout, size);
      pyramid.lay_out_scratch(layout, size);
      iteration.lay_out(layout, size);
      return layout.bytes();
    };
    lay_out(allocate(lay_out(nullptr)));
    const Stack images = random_planes(size, 2, 0, 255);
    transfer(upload(images).data, pyramid.images().data, pyramid.images().bytes());
    run([&](Queue& queue) { pyramid.build(queue, {}); });

    const std::vector<Stack> first = expansion_pyramid(images[0], options);
    const std::vector<Stack> second = expansion_pyramid(images[1], options);
    ASSERT_EQ(pyramid.levels(), std::ssize(first));
    for (int level = 0; level < pyramid.levels(); ++level) {
      ASSERT_EQ(pyramid.size(level), (Size{first[level][0].width(), first[level][0].height()}));
      const Stack start = random_flow(pyramid.size(level), 3);
      const Stack expected = farneback_iteration(first[level], second[level], start, options);
      with_each_twin_for(options.window_size, [&] {
        PingPong flow(upload(start), blank(pyramid.size(level), 2));
        run([&](Queue& queue) {
          iteration.enqueue(queue, pyramid.expansion(queue, level, 0),
                            pyramid.expansion(queue, level, 1), flow);
        });
        // A few pixels of noise have equations that are all but singular.
        EXPECT_TRUE(matches(flow.current(), expected, 2e-3, 1e-3))
            << "level " << level << ", window " << options.window_size;
      });
    }
  }

 private:
  void with_each_twin_for(int window_size, const std::function<void()>& compare) {
    if (window_size <= 13) {
      with_each_twin(device(), kernels::farneback_iterate_13_small, kernels::farneback_iterate_13,
                     compare);
    } else if (window_size <= 15) {
      with_each_twin(device(), kernels::farneback_iterate_15_small, kernels::farneback_iterate_15,
                     compare);
    } else {
      compare();
    }
  }
};
RUN_ON_EACH_DEVICE(FarnebackStage);

TEST_P(FarnebackStage, MatchesAtEverySize) {
  for (const Size size : sizes()) {
    for (const int window_size : {13, 15, 17}) {
      check(size, {.reduced_levels = 0, .window_size = window_size});
    }
  }
}

TEST_P(FarnebackStage, MatchesOverManyTiles) {
  check({389, 203}, {.reduced_levels = 0, .window_size = 13, .fills_flat_regions = false});
  check({389, 203}, {.reduced_levels = 0, .window_size = 15, .window = Window::gaussian});
}

TEST_P(FarnebackStage, MatchesForEveryKindOfWindow) {
  for (const int window_size : {5, 8, 14, 16, 23, 25, 39, 150, 201}) {
    check({83, 141}, {.reduced_levels = 0, .window_size = window_size});
    check({141, 83}, {.reduced_levels = 0, .window_size = window_size, .window = Window::gaussian});
  }
}

TEST_P(FarnebackStage, MatchesOnEveryLevelOfEachPyramid) {
  check({157, 99}, {.shortest_side = 6, .scale_step = 0.5});
  check({157, 99}, {.scale_step = 0.83, .poly_radius = 7, .poly_sigma = 1.5});
  check({157, 99}, {.shortest_side = 6, .scale_step = 0.5, .fast_pyramids = true, .poly_sigma = 0});
}

}  // namespace
}  // namespace haliflow::test
