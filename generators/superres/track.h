// A track leads from each pixel of the base frame to another frame. Its planes are u, v, and the
// doubt: the sum over its steps of the squared distance by which the way back misses.
#pragma once

#include "generators/neighbours.h"
#include "generators/superres/survey.h"

namespace haliflow::superres {

/// Squared pixels.
inline constexpr float kMostDoubt = 0.25F * 0.25F;

/// The other frame's pixel that serves as the sample of cell (x, y), along one axis.
struct Landing {
  Landing(const Expr& from, const Expr& motion, const Expr& scale) {
    const Expr margin = Halide::cast<float>(scale / 2) / scale;
    const Expr whole = ceil(motion - margin);
    pixel = from + Halide::cast<int>(clamp(whole, -1e6F, 1e6F));
    shift = whole - motion;
    offset = shift + margin;
  }

  Expr pixel;
  /// From the base frame's pixel to the sample.
  Expr shift;
  /// From the corner of the cell to that of the sample, from 0 to 1.
  Expr offset;
};

/// How well a frame's samples fit the base frame, over 3x3 pixels and all colours. Aliasing makes
/// true matches differ, so the tolerance grows with the contrast, as in Wronski and others (2019).
struct Trust {
  /// `differences` are the samples less the base frame at their places.
  Trust(const Halide::ImageParam& track, const Halide::ImageParam& differences,
        const Halide::ImageParam& base, const Expr& width, const Expr& noise) {
    Expr bias = 0.0F;
    Expr energy = 0.0F;
    variance = 0.0F;
    for (int colour = 0; colour < 3; ++colour) {
      const Expr plane = min(colour, base.channels() - 1);
      const auto mean = [&](const Halide::ImageParam& planes, const Expr& origin, int power) {
        return sum_of(9,
                      [&](int tap) {
                        return pow(beside(planes, width, tap % 3 - 1, tap / 3 - 1, plane) - origin,
                                   power);
                      }) /
               9;
      };
      const Expr middle = base(x, y, plane);
      variance += max(mean(base, middle, 2) - pow(mean(base, middle, 1), 2), 0.0F) / 3;
      bias += pow(mean(differences, 0.0F, 1), 2) / 3;
      energy += mean(differences, 0.0F, 2) / 3;
    }
    const auto within = [](const Expr& value, const Expr& most) {
      return max(1 - value / most, 0.0F);
    };
    weight = within(track(x, y, 2), kMostDoubt) *
             within(bias, 0.2F * variance + 20 + 0.5F * noise * noise) *
             within(energy, 4 * variance + 100);
  }

  /// Of the base frame.
  Expr variance;
  /// From 0 to 1.
  Expr weight;
};

}  // namespace haliflow::superres
