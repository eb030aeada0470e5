// Statistics of a whole frame, from a grid of points. Integers make them the same in any order.
#pragma once

#include "generators/superres/formats.h"
#include "generators/vocabulary.h"

namespace haliflow::superres {

/// States the layout of a Survey's two sums.
inline void is_survey_result(Halide::OutputImageParam sums) {
  sums.dim(0).set_bounds(0, 2);
}

struct Survey {
  /// `terms` is a Tuple of two floats from 0 to 100, over (x, y). They are added to `sums`.
  Survey(const Func& terms, const Expr& width, const Expr& height, const Func& output)
      : sums(output) {
    const auto spread = [](const Expr& index, const Expr& size) {
      return unsafe_promise_clamped((2 * index + 1) * size / (2 * kSurveySide), 0, size - 1);
    };
    const Tuple values = terms(spread(point.y, width), spread(point.z, height));
    sums(c) = Halide::undef<int32_t>();
    sums(point.x) += Halide::cast<int>(round(mux(point.x, values) * 4096));
    is_survey_result(sums.output_buffer());
  }

  Func sums;
  RDom point{0, 2, 0, kSurveySide, 0, kSurveySide, "point"};
};

/// From the sums of SurveyContrast: the factor that gives a dark or faint frame the contrast of an
/// ordinary one, for which the steps and thresholds in grey levels are meant.
inline Expr contrast_stretch(const Halide::ImageParam& sums) {
  constexpr float kOrdinaryStep = 24;
  const Expr root = Halide::cast<float>(max(sums(0), 1)) / Halide::cast<float>(max(sums(1), 1));
  return clamp(kOrdinaryStep / (root * root), 1.0F, 256.0F);
}

/// The standard deviation of the noise, in grey levels, from the sums of SurveyNoise.
inline Expr noise_level(const Halide::ImageParam& sums) {
  return Halide::cast<float>(sums(0)) / Halide::cast<float>(max(sums(1), 1));
}

/// From the sums of SurveyTrust: the share of a frame's detail that matches.
inline Expr agreement(const Halide::ImageParam& sums) {
  return Halide::cast<float>(sums(1)) / Halide::cast<float>(max(sums(0), 1));
}

/// Whether that is so little that the frame shows another scene.
inline Expr is_beyond_a_cut(const Halide::ImageParam& sums) {
  return sums(1) < sums(0) / 16;
}

}  // namespace haliflow::superres
