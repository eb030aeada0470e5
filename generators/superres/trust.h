#pragma once

#include "generators/superres/track.h"

namespace haliflow::superres {

/// Of term(right, down), over 3x3 pixels.
template <typename Term>
Expr mean_around(const Term& term) {
  return sum_of(9, [&](int tap) { return term(tap % 3 - 1, tap / 3 - 1); }) / 9;
}

/// How well a frame's samples fit the base frame, over 3x3 pixels, in colour and in alpha. Aliasing
/// makes true matches differ, so the tolerance grows with the contrast, as in Wronski and others
/// (2019). An even slope does not alias, and earns none.
struct Trust {
  /// `differences` are the samples less the base frame at their places.
  Trust(const Halide::ImageParam& track, const Halide::ImageParam& differences,
        const Halide::ImageParam& base, const Expr& width, const Expr& noise) {
    const auto within = [](const Expr& value, const Expr& most) {
      return max(1 - value / most, 0.0F);
    };
    const auto compare = [&](int first_channel, int channels, const Expr& exists) {
      Expr own_variance = 0.0F;
      Expr roughness = 0.0F;
      Expr own_energy = 0.0F;
      Expr bias = 0.0F;
      for (int channel = first_channel; channel < first_channel + channels; ++channel) {
        const Expr plane = min(channel, base.channels() - 1);
        const auto mean = [&](const Halide::ImageParam& planes, const Expr& origin, int power) {
          return mean_around([&](int right, int down) {
            return pow(beside(planes, width, right, down, plane) - origin, power);
          });
        };
        const Expr middle = base(x, y, plane);
        const Expr share = select(exists, 1.0F / static_cast<float>(channels), 0.0F);
        const auto tilt = [&](int along_x, int along_y) {
          return mean_around([&](int right, int down) {
            return (right * along_x + down * along_y) *
                   (beside(base, width, right, down, plane) - middle);
          });
        };
        const Expr spread = max(mean(base, middle, 2) - pow(mean(base, middle, 1), 2), 0.0F);
        own_variance += spread * share;
        roughness += max(spread - 1.5F * (pow(tilt(1, 0), 2) + pow(tilt(0, 1), 2)), 0.0F) * share;
        own_energy += mean(differences, 0.0F, 2) * share;
        bias += pow(mean(differences, 0.0F, 1), 2) * share;
      }
      variance = max(variance, own_variance);
      energy = max(energy, own_energy);
      // These tolerances, in squared grey levels, were tuned on clips with ground truth.
      const Expr contrast = min(own_variance, 4 * roughness);
      weight *= within(bias, 0.2F * contrast + noise * noise + 2) *
                within(own_energy, 4 * (contrast + noise * noise) + 10);
    };
    weight = within(track(x, y, 2), kMostDoubt);
    compare(0, 3, Halide::cast<bool>(1));
    compare(3, 1, base.channels() > 3);
  }

  /// Of the base frame.
  Expr variance = 0.0F;
  /// The mean square of the differences.
  Expr energy = 0.0F;
  /// From 0 to 1.
  Expr weight;
};

}  // namespace haliflow::superres
