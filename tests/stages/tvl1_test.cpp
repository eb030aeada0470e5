#include <gmock/gmock.h>

#include <set>

#include "kernels/tvl1_iterate.h"
#include "kernels/tvl1_iterate_small.h"
#include "src/tvl1/primal_dual.h"
#include "tests/reference/tvl1.h"
#include "tests/stages/twins.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::Stack;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

class IterateStage : public StageTest {
 protected:
  /// Runs two warps, so that the duals start at zero and then persist. Returns the first's length.
  int check(Size size, const TvL1Options& options, bool in_a_graph) {
    const int unknowns = options.gamma > 0 ? 3 : 2;
    const Stack terms = random_planes(size, 3, -3, 3);
    const Stack start = random_planes(size, unknowns, -1, 1);
    reference::PrimalDual expected(start);
    const int iterations = expected.iterate(terms, options);
    expected.iterate(terms, options);
    SCOPED_TRACE(std::to_string(iterations) + " iterations");

    const auto with_spare = [&](const Planes& planes) {
      return PingPong(planes, blank(size, unknowns));
    };
    with_each_twin(device(), kernels::tvl1_iterate_small, kernels::tvl1_iterate, [&] {
      TvL1State state{upload(terms), with_spare(upload(start)), with_spare(blank(size, unknowns)),
                      with_spare(blank(size, unknowns))};
      run([&](Queue& queue) {
        const auto two_warps = [&] {
          iterate_primal_dual(queue, options, state, true);
          iterate_primal_dual(queue, options, state, false);
          return runtime::Array{};
        };
        in_a_graph ? queue.replay({}, two_warps) : two_warps();
      });
      EXPECT_TRUE(matches(state.primal.current(), expected.primal, 2e-4));
      EXPECT_TRUE(matches(state.dual_x.current(), expected.dual_x, 5e-4));
      EXPECT_TRUE(matches(state.dual_y.current(), expected.dual_y, 5e-4));
    });
    return iterations;
  }
};
RUN_ON_EACH_DEVICE(IterateStage);

TEST_P(IterateStage, MatchesAtEverySize) {
  for (const Size size : sizes()) {
    check(size, {.iterations = 11}, false);
    check(size, {.iterations = 11, .gamma = 0.7}, false);
  }
}

TEST_P(IterateStage, MatchesWhenBlocksOutnumberMultiprocessors) {
  check({903, 470}, {.epsilon = 0.02, .iterations = 9}, true);
}

TEST_P(IterateStage, HonoursAnyLimitExactly) {
  for (int limit = 1; limit <= 35; ++limit) {
    EXPECT_EQ(check({37, 21}, {.iterations = limit}, true), limit);
    EXPECT_EQ(check({37, 21}, {.epsilon = 1e-5, .iterations = limit}, true), limit);
  }
}

TEST_P(IterateStage, RunsAVeryLongFixedCountAsALoop) {
  check({19, 11}, {.lambda = 0.01, .iterations = 515}, true);
}

TEST_P(IterateStage, StopsAtTheFirstLookThatFindsLittleChange) {
  std::set<int> lengths;
  for (const double epsilon : {1.0, 0.13, 0.1, 0.08, 0.065, 0.055, 0.045, 0.02}) {
    const TvL1Options options{.lambda = 0.15, .epsilon = epsilon, .iterations = 300};
    lengths.insert(check({70, 45}, options, true));
    lengths.insert(check({45, 70}, options, false));
  }
  // A loop must be able to end after either of its trip's two launches, and after several trips.
  EXPECT_THAT(lengths, testing::IsSupersetOf({8, 16, 24, 32}));
}

}  // namespace
}  // namespace haliflow::test
