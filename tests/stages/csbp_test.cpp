#include "tests/reference/csbp.h"

#include "src/stereo/propagation.h"
#include "src/stereo/refinement.h"
#include "tests/reference/disparity.h"
#include "tests/support/images.h"
#include "tests/support/stage_fixture.h"

namespace haliflow::test {
namespace {

using reference::BeliefPropagation;
using reference::Plane;
using reference::Stack;
using runtime::Size;
using stereo::IntPlanes;

class StereoStages : public StageTest {
 protected:
  /// In runs of equal values, so that there are ties and flat stretches.
  Plane random_whole(Size size, int most, int unit = 1) {
    int value = 0;
    return Plane::of(size.width, size.height, [&](int, int) {
      value = uniform(random_, 0, 2) == 0 ? value : uniform(random_, 0, most);
      return value * unit;
    });
  }

  Stack random_features(Size size, MatchCost cost) {
    const auto features = [&] {
      const Stack rgb = {random_whole(size, 50), random_whole(size, 50), random_whole(size, 255)};
      return cost == MatchCost::census ? reference::census(reference::quantised(rgb, false))
                                       : reference::quantised(rgb, true);
    };
    return {features(), features()};
  }

  /// Floats are exact only with weights that have few bits.
  CsbpOptions random_options() {
    const auto flip = [&] { return uniform(random_, 0, 1) == 1; };
    const bool is_narrow = flip();
    return {.disparities = uniform(random_, 1, 70),
            .min_disparity = uniform(random_, -20, 10),
            .iterations = uniform(random_, 1, 3),
            .levels = uniform(random_, 1, 6),
            .planes = uniform(random_, 1, 6),
            .messages = is_narrow ? MessageType::int16 : MessageType::float32,
            .cost = flip() ? MatchCost::census : MatchCost::absolute_difference,
            .max_data_term = uniform(random_, 8, 40) * 1.0,
            .data_weight = is_narrow ? uniform(random_, 7, 900) / 100.0 : 0.5,
            .disc_single_jump = uniform(random_, 4, 40) / 4.0,
            .max_disc_term = uniform(random_, 20, 640) / 4.0,
            .local_minima = flip()};
  }

  /// After `sweeps`, with the messages that the next sweep reads.
  testing::AssertionResult agrees(const stereo::Level& level, const BeliefPropagation& expected,
                                  int sweeps) {
    std::vector<std::byte> bytes(level.values() * level.type.bytes());
    transfer(level.data, bytes.data(), bytes.size());
    const auto axes = level.fields().axes;
    const auto at = [&](int slot, int x, int y, int field) -> double {
      const int index = slot % 4 * axes[0].stride + x / 2 * axes[1].stride + y * axes[2].stride +
                        slot / 4 * axes[3].stride + field * axes[4].stride;
      return level.type.bits == 16 ? reinterpret_cast<std::int16_t*>(bytes.data())[index]
                                   : reinterpret_cast<float*>(bytes.data())[index];
    };
    for (int i = 0; i < level.size.width * level.size.height * level.slots; ++i) {
      const int k = i % level.slots;
      const int x = i / level.slots % level.size.width;
      const int y = i / level.slots / level.size.width;
      const int colour = (x + y) % 2;
      const BeliefPropagation::Slot& slot = expected.at(x, y).at(k);
      bool is_same = at(k, x, y, stereo::kLabelField + colour) == slot.label &&
                     at(k, x, y, stereo::kCostField + colour) == slot.cost;
      for (int way = 0; way < 4 && colour == sweeps % 2; ++way) {
        const int from_x = x - BeliefPropagation::kStepX[way];
        const int from_y = y - BeliefPropagation::kStepY[way];
        const int field = stereo::sent_field(1 - colour) + way;
        is_same =
            is_same &&
            (!expected.shape().contains(from_x, from_y) ||
             slot.heard[way] == (sweeps == 0 ? at(k, x, y, field) : at(k, from_x, from_y, field)));
      }
      if (!is_same) {
        return testing::AssertionFailure() << "slot " << k << " of (" << x << ", " << y
                                           << ") differs after " << sweeps << " sweeps";
      }
    }
    return testing::AssertionSuccess();
  }

  void check_propagation(Size size, const CsbpOptions& options) {
    const Stack features = random_features(size, options.cost);
    const IntPlanes planes = upload<int>(features);
    const stereo::View view{planes.slice(0), planes.slice(1), -options.min_disparity};
    BeliefPropagation expected(options, features, view.shift);
    run([&](runtime::Queue& queue) {
      stereo::Propagation propagation(queue, options);
      arrange([&](runtime::Layout& layout) {
        propagation.lay_out(layout, size);
        propagation.lay_out_scratch(layout);
      });
      for (int index = propagation.level_count() - 1; index >= 0; --index) {
        SCOPED_TRACE(testing::Message() << size.width << "x" << size.height << ", level " << index);
        const stereo::Level& level = propagation.level(index);
        propagation.start(view, index);
        expected.start(index);
        ASSERT_TRUE(agrees(level, expected, 0));
        for (int done = 0; done < options.iterations; ++done) {
          propagation.sweep(index, done);
          expected.sweep(done % 2);
          ASSERT_TRUE(agrees(level, expected, done + 1));
        }
        const IntPlanes labels = blank<int>(level.size, 1);
        propagation.decide(index, labels);
        ASSERT_TRUE(matches(labels, {expected.labels()}, 0));
      }
    });
  }
};
RUN_ON_EACH_DEVICE(StereoStages);

TEST_P(StereoStages, FeaturesEqualTheirReference) {
  for (const Size size : sizes()) {
    const Stack rgb = {random_whole(size, 255), random_whole(size, 9), random_whole(size, 255)};
    const Image left = make_image({size.width, size.height, SampleType::u8, Channels::rgb},
                                  [&](int x, int y, int c) { return rgb[c](x, y); });
    const Image right =
        make_image({size.width, size.height, SampleType::u16, Channels::bgra},
                   [&](int x, int y, int c) { return 257 * rgb[(6 - c) % 4 % 3](x, y); });
    const ScatteredImage scattered_left(left, device().location(), random_);
    const ScatteredImage scattered_right(right, device().location(), random_);
    for (const MatchCost cost : {MatchCost::census, MatchCost::absolute_difference}) {
      DevicePort port(device());
      Gains gains(port, 65535);
      stereo::Features features({.cost = cost});
      arrange([&](runtime::Layout& layout) { features.lay_out(layout, size); });
      port.run({}, {}, [&] {
        features.read(port.queue(), gains, {scattered_left.view(), scattered_right.view()});
        features.derive(port.queue());
      });
      const Plane sharp = reference::quantised(rgb, false);
      const Plane grey = cost == MatchCost::census ? reference::smoothed(sharp) : sharp;
      const Plane expected =
          cost == MatchCost::census ? reference::census(grey) : reference::quantised(rgb, true);
      EXPECT_TRUE(matches(features.planes(), {expected, expected}, 0));
      EXPECT_TRUE(matches(features.left_grey(), {grey}, 0));
    }
  }
}

TEST_P(StereoStages, EachStepOfPropagationEqualsItsReference) {
  for (const Size size : sizes()) {
    for (int trial = 0; trial < 2; ++trial) {
      check_propagation(size, random_options());
    }
  }
}

TEST_P(StereoStages, SoDoEightLevelsAndManyBands) {
  check_propagation({131, 129}, {.disparities = 259, .iterations = 2, .levels = 8, .planes = 1});
  check_propagation({40, 31}, {.disparities = 300, .iterations = 1, .levels = 1, .planes = 35});
  check_propagation({40, 31}, {.disparities = 90, .iterations = 2, .levels = 2, .planes = 37});
}

TEST_P(StereoStages, RefinementEqualsItsReference) {
  for (const Size size : sizes()) {
    CsbpOptions options = random_options();
    options.disparities = uniform(random_, 1, 6);
    options.median_spacing = uniform(random_, 1, 9);
    const int level = uniform(random_, 0, 1);
    const Stack features = random_features(size, options.cost);
    const Plane labels = random_whole(size, options.disparities - 1, 16);
    const Plane right =
        random_whole({(size.width + level) >> level, (size.height + level) >> level},
                     options.disparities - 1, 16);
    const Plane grey = random_whole(size, 9000);
    // From rows without a good pixel to rows with few failures.
    const Plane failures = grey.map([&](int, int y) { return uniform(random_, 0, 300) >= y * y; });

    const IntPlanes results = blank<int>(size, 4);
    run([&](runtime::Queue& queue) {
      const stereo::Refinement refinement{queue, options};
      const IntPlanes inputs = upload<int>({labels, failures, grey});
      refinement.find_fractions(inputs.slice(0), upload<int>(features), blank<int>(size, 2),
                                results.slice(0));
      refinement.cross_check(inputs.slice(0), upload<int>({right}), level, results.slice(1));
      refinement.fill(inputs.slice(0), inputs.slice(1), results.slice(2));
      refinement.take_median(inputs.slice(0), inputs.slice(1), inputs.slice(2), results.slice(3));
    });
    EXPECT_TRUE(matches(results,
                        {reference::with_fractions(labels, features, options),
                         reference::check_failures(labels, right, level, options),
                         reference::filled(labels, failures),
                         reference::guided_median(labels, failures, grey, options.median_spacing)},
                        0));
  }
}

}  // namespace
}  // namespace haliflow::test
