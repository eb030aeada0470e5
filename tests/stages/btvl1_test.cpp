#include "tests/reference/btvl1.h"

#include <cmath>
#include <complex>

#include "generators/superres/formats.h"
#include "src/superres/reconstruction.h"
#include "tests/support/images.h"
#include "tests/support/stage_fixture.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

using reference::Plane;
using reference::Samples;
using reference::Stack;
using runtime::Size;
using superres::kFieldBits;
using superres::kOffsetSteps;
using superres::kWeightSteps;

Samples unpacked(const Plane& values, const Plane& placements) {
  const auto field = [&](int index, double steps) {
    return placements.map([&](int x, int y) {
      return ((static_cast<int>(placements(x, y)) >> (index * kFieldBits)) & kWeightSteps) / steps;
    });
  };
  return {values, field(0, kOffsetSteps), field(1, kOffsetSteps), field(2, kWeightSteps)};
}

class SuperresStages : public StageTest {
 protected:
  void check_reconstruction(Size size, const BtvL1Options& options) {
    const int frames = 2 * options.radius + 1;
    const int channels = uniform(random_, 1, 2);
    const Stack samples = random_planes(size, frames * channels, 100, 140);
    Stack placements;
    while (std::ssize(placements) < frames) {
      // The base frame has its full weight.
      const int least_weight = placements.empty() ? kWeightSteps : 0;
      placements.push_back(Plane::of(size.width, size.height, [&](int, int) {
        return uniform(random_, 0, kOffsetSteps) | uniform(random_, 0, kOffsetSteps) << kFieldBits |
               uniform(random_, least_weight, kWeightSteps) << (2 * kFieldBits);
      }));
    }
    const auto* noise_sums =
        upload<int>({Plane::of(2, 1, [](int x, int) { return x == 0 ? 700 : 200; })}).data;
    runtime::Planes estimate;
    run([&](runtime::Queue& queue) {
      superres::Reconstruction reconstruction(queue, options);
      arrange([&](runtime::Layout& layout) { reconstruction.lay_out(layout, size, channels); });
      estimate = reconstruction.solve(
          {upload(samples), upload<int>(placements), runtime::Array::vector(noise_sums, 2)});
    });

    Stack by_phase;
    for (int channel = 0; channel < channels; ++channel) {
      std::vector<Samples> window;
      window.reserve(frames);
      for (int frame = 0; frame < frames; ++frame) {
        window.push_back(unpacked(samples[frame * channels + channel], placements[frame]));
      }
      const Plane expected = reference::reconstruct(window, 3.5, options);
      for (int phase = 0; phase < options.scale; ++phase) {
        by_phase.push_back(Plane::of(size.width + 1, expected.height(), [&](int x, int y) {
          return expected(x * options.scale + phase, y);
        }));
      }
    }
    EXPECT_TRUE(matches(estimate, by_phase, 2e-3)) << "scale " << options.scale;
  }

  /// The evidence about the first of these grey frames. `flow` replaces what the solver found.
  std::vector<Samples> align(const std::vector<Image>& clip,
                             const std::function<Stack(int, int)>& flow = {}) {
    const auto frames = static_cast<int>(clip.size());
    const BtvL1Options options{.radius = frames - 1};
    DevicePort port(device());
    Gains gains(port, 0);
    superres::FrameWindow window(device(), options);
    superres::Alignment alignment(port.queue(), options);
    arrange([&](runtime::Layout& layout) {
      window.lay_out(layout, clip[0].format());
      alignment.lay_out(layout, {clip[0].width(), clip[0].height()}, 1);
    });
    port.run({}, {}, [&] {
      for (int i = 0; i < frames; ++i) {
        window.store(port.queue(), i, Image(clip[i], device().location()), {});
        for (const auto& [from, to] : {std::pair(i - 1, i), std::pair(i, i - 1)}) {
          if (flow && i > 0) {
            transfer(upload(flow(from, to)).data, window.flow(from, to).data,
                     window.flow(from, to).bytes());
          }
        }
      }
      alignment.align(window, 0, frames, gains.of_one(window.view(0), SampleType::u8));
    });
    const Stack values = download(alignment.evidence().samples);
    const Stack placements = download(alignment.evidence().placements);
    const Plane sums = download(runtime::PlanesOf<int>{
        static_cast<int*>(const_cast<void*>(alignment.evidence().noise_sums.data)), {2, 1}, 1})[0];
    const int bottom = clip[0].height() - 1;
    stretch_ = values[0](0, bottom) / static_cast<double>(clip[0].at<std::uint8_t>(0, bottom));
    noise_ = sums(0, 0) / sums(1, 0) / stretch_;
    std::vector<Samples> evidence;
    for (std::size_t i = 0; i < values.size(); ++i) {
      evidence.push_back(unpacked(values[i], placements[i]));
    }
    return evidence;
  }

  static double mean(const Plane& plane, int left, int top, int width, int height) {
    double total = 0;
    for (int i = 0; i < width * height; ++i) {
      total += plane(left + i % width, top + i / width);
    }
    return total / (width * height);
  }

  double stretch_ = 0;
  /// In the units of the frames.
  double noise_ = 0;
};
RUN_ON_EACH_DEVICE(SuperresStages);

TEST_P(SuperresStages, ReconstructionEqualsItsReference) {
  int trial = 0;
  for (const Size size : {Size{1, 1}, Size{2, 3}, Size{1, 17}, Size{15, 1}, Size{16, 7},
                          Size{33, 18}, Size{9, 9}, Size{270, 3}}) {
    check_reconstruction(size, {.scale = 2 + trial % 7,
                                .iterations = 2 + trial % 2,
                                .lambda = 0.2,
                                .kernel_size = 16 - 2 * trial,
                                .radius = trial % 3});
    check_reconstruction(size, {.scale = 2 + trial % 3,
                                .iterations = 2,
                                .blur_size = 3 + 2 * (trial % 4),
                                .blur_sigma = trial % 3 * 0.8,
                                .radius = 1});
    ++trial;
  }
}

TEST_P(SuperresStages, FiveFramesOfARotationComposeToATenthOfAPixel) {
  constexpr double kTurn = 0.08;
  const scenes::Scene scene{.width = 91, .height = 81, .background = {.radians = kTurn}};
  const auto motion = [](int x, int y, int frames) {
    const std::complex<double> from_centre(x - 45, y - 40);
    return from_centre * std::polar(1.0, kTurn * frames) - from_centre;
  };
  std::vector<Image> clip;
  while (clip.size() < 5) {
    clip.push_back(scenes::render_frame(scene, static_cast<int>(clip.size())));
  }
  const std::vector<Samples> evidence = align(clip, [&](int from, int to) {
    return Stack{Plane::of(91, 81, [&](int x, int y) { return motion(x, y, to - from).real(); }),
                 Plane::of(91, 81, [&](int x, int y) { return motion(x, y, to - from).imag(); })};
  });
  const Samples& last = evidence[4];
  // The sample's place in the last frame must be that of a pixel, and its value that pixel's.
  const auto place = [&](int x, int y) {
    return std::complex<double>(x, y) + motion(x, y, 4) +
           std::complex(last.offset_x(x, y) - 0.5, last.offset_y(x, y) - 0.5);
  };
  const auto pixel = [&](int x, int y) {
    return std::complex(std::clamp(std::round(place(x, y).real()), 0.0, 90.0),
                        std::clamp(std::round(place(x, y).imag()), 0.0, 80.0));
  };
  Samples taken = last;
  taken.values = Plane::of(91, 81, [&](int x, int y) {
    return stretch_ * clip[4].at<std::uint8_t>(static_cast<int>(pixel(x, y).real()),
                                               static_cast<int>(pixel(x, y).imag()));
  });
  const Plane expected = reference::match_brightness(taken, evidence[0].values, 4);
  for (int y = 15; y < 65; ++y) {
    for (int x = 20; x < 70; ++x) {
      ASSERT_LT(std::abs(place(x, y) - pixel(x, y)), 0.01);
      ASSERT_NEAR(last.values(x, y), expected(x, y), 0.01);
    }
  }
  EXPECT_GT(mean(last.weights, 20, 15, 50, 50), 0.6);
  EXPECT_EQ(last.weights(0, 0), 0) << "it leaves the picture";
}

TEST_P(SuperresStages, HiddenPixelsAndAllBeyondACutHaveNoWeight) {
  const scenes::Scene scene{
      .width = 160, .height = 120, .background = {0.3, 0.2}, .disc = {6}, .disc_radius = 0.3};
  scenes::Scene other = scene;
  other.seed = 9;
  const std::vector<Samples> evidence =
      align({scenes::render_frame(scene, 0), scenes::render_frame(scene, 1),
             scenes::render_frame(other, 2), scenes::render_frame(scene, 3)});
  EXPECT_EQ(mean(evidence[0].weights, 0, 0, 160, 120), 1);
  EXPECT_GT(mean(evidence[1].weights, 5, 5, 25, 110), 0.8);
  EXPECT_LT(mean(evidence[1].weights, 117, 52, 4, 16), 0.05) << "the disc covers these";
  for (std::size_t frame = 2; frame < evidence.size(); ++frame) {
    EXPECT_EQ(mean(evidence[frame].weights, 0, 0, 160, 120), 0) << frame;
  }
}

TEST_P(SuperresStages, AStillFrameHasNoWeightWhateverTheFlowSays) {
  const Image frame = scenes::render_frame({.width = 60, .height = 40}, 0);
  const std::vector<Samples> evidence = align({frame, frame}, [](int from, int to) {
    return Stack(2, Plane::of(60, 40, [&](int, int) { return 0.2 * (to - from); }));
  });
  EXPECT_EQ(mean(evidence[1].weights, 0, 0, 60, 40), 0);
}

TEST_P(SuperresStages, AnEvenSlopeDoesNotExcuseAWrongFlow) {
  const auto ramp = [](double shift) {
    return make_image({20, 12}, [=](int x, int, int) { return 20 + 10 * (x + shift); });
  };
  const auto weight_with_flow = [&](double u) {
    const std::vector<Samples> evidence = align({ramp(0), ramp(-0.3)}, [&](int from, int to) {
      return Stack{Plane::of(20, 12, [&](int, int) { return u * (to - from); }),
                   Plane::of(20, 12, [](int, int) { return 0; })};
    });
    return mean(evidence[1].weights, 3, 3, 14, 6);
  };
  EXPECT_GT(weight_with_flow(0.3), 0.8);
  EXPECT_EQ(weight_with_flow(0), 0);
}

TEST_P(SuperresStages, OnlyFaintFramesAreStretchedHoweverMuchOfThemIsFlat) {
  for (const auto& [step, stretch] : {std::pair(2, 12.0), std::pair(12, 2.0), std::pair(90, 1.0)}) {
    align({make_image({70, 50}, [height = step](int x, int y, int) {
      return 100 + (y < 9 ? x % 2 * height : 0);
    })});
    EXPECT_NEAR(stretch_, stretch, 0.01);
  }
}

TEST_P(SuperresStages, NoiseIsMeasuredBesideBlackBars) {
  for (const double sigma : {2.0, 12.0}) {
    std::normal_distribution noise(0.0, sigma);
    align({make_image({120, 90},
                      [&](int x, int y, int) { return y < 20 ? 0 : 70 + x + noise(random_); })});
    EXPECT_NEAR(noise_, sigma, 0.2 * sigma);
  }
}

}  // namespace
}  // namespace haliflow::test
