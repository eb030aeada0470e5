#include "src/superres/reconstruction.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/superres_assess_cells.h"
#include "kernels/superres_back_project_2.h"
#include "kernels/superres_back_project_3.h"
#include "kernels/superres_back_project_4.h"
#include "kernels/superres_back_project_5.h"
#include "kernels/superres_back_project_6.h"
#include "kernels/superres_back_project_7.h"
#include "kernels/superres_back_project_8.h"
#include "kernels/superres_blur_phases.h"
#include "kernels/superres_descend_1.h"
#include "kernels/superres_descend_2.h"
#include "kernels/superres_descend_3.h"
#include "kernels/superres_descend_4.h"
#include "kernels/superres_descend_5.h"
#include "kernels/superres_descend_6.h"
#include "kernels/superres_descend_7.h"
#include "kernels/superres_enlarge.h"
#include "kernels/superres_temper.h"

namespace haliflow::superres {
namespace {

using runtime::f32;
using runtime::Planes;

constexpr std::array kBackProject = {
    kernels::superres_back_project_2, kernels::superres_back_project_3,
    kernels::superres_back_project_4, kernels::superres_back_project_5,
    kernels::superres_back_project_6, kernels::superres_back_project_7,
    kernels::superres_back_project_8};
constexpr std::array kDescend = {kernels::superres_descend_1, kernels::superres_descend_2,
                                 kernels::superres_descend_3, kernels::superres_descend_4,
                                 kernels::superres_descend_5, kernels::superres_descend_6,
                                 kernels::superres_descend_7};

/// Over the prior's neighbours, with 1 for the nearest.
double sum_of_weights(double alpha, int radius) {
  double along_a_line = 1;
  for (int distance = 1; distance <= radius; ++distance) {
    along_a_line += 2 * std::pow(alpha, distance);
  }
  return (along_a_line * along_a_line - 1) / alpha;
}

}  // namespace

// A sign is linear over at least the move that it can cause, so no step overshoots for long.
Reconstruction::Reconstruction(runtime::Queue& queue, const BtvL1Options& options)
    : queue_(queue), options_(options), prior_radius_(std::max(1, (options.kernel_size - 1) / 2)) {
  // The prior grows with the length of edges, so this keeps the two terms in balance at any scale.
  data_pull_ = f32(options.tau / 9 * 4 / options.scale);
  // Its weights add up to 5, so that its shape does not change its strength. Small scales leave
  // less for it to fill in.
  const double strength = 5 * std::min(1.0, options.scale / 4.0);
  const double prior_pull = options.kernel_size < 3 ? 0 : strength * options.tau * options.lambda;
  prior_pull_ = f32(prior_pull / sum_of_weights(options.alpha, prior_radius_));
  // Gentle slopes stay in the linear part, up to the furthest neighbour, and so form no steps.
  prior_slope_ = f32(0.5 / (7 + 4 * prior_radius_ + prior_pull));
}

void Reconstruction::lay_out(runtime::Layout& layout, runtime::Size size, int channels) {
  const int scale = options_.scale;
  const runtime::Size by_phase{size.width + 1, (size.height + 1) * scale};
  const bool is_large = by_phase.width * scale * by_phase.height >= 1'000'000;
  channels_at_once_ = is_large && scale > 2 ? 1 : channels;
  assessment_ = layout.take_planes(size, 2);
  estimate_ = layout.take_planes(by_phase, scale * channels);
  spare_ = layout.take_planes(by_phase, scale * channels_at_once_);
  correction_ = layout.take_planes(by_phase, spare_.count);
  blurred_ = layout.take_planes(by_phase, options_.blur_size > 1 ? spare_.count : 0);
}

Planes Reconstruction::solve(const Evidence& evidence) const {
  const int width = evidence.samples.size.width;
  queue_.launch(kernels::superres_assess_cells, evidence.placements, evidence.noise_sums,
                options_.scale, data_pull_, assessment_);
  for (int channel = 0; channel < evidence.channels(); channel += channels_at_once_) {
    const auto enlarge_into = [&](const Planes& planes) {
      queue_.launch(kernels::superres_enlarge, evidence.samples.slice(channel, channels_at_once_),
                    width, options_.scale, planes);
    };
    PingPong estimate(estimate_.slice(channel * options_.scale, spare_.count), spare_);
    // Tempering takes a turn too, and must end in `estimate_`.
    if (options_.iterations % 2 == 0) {
      estimate.turn();
    }
    enlarge_into(estimate.current());
    for (int i = 0; i < options_.iterations; ++i) {
      iterate(evidence, channel, estimate);
    }
    enlarge_into(correction_);
    const auto [last, tempered] = estimate.turn();
    queue_.launch(kernels::superres_temper, correction_, last, assessment_.slice(1), width,
                  options_.scale, tempered);
  }
  return estimate_;
}

void Reconstruction::iterate(const Evidence& evidence, int first_channel,
                             PingPong& estimate) const {
  const auto [current, next] = estimate.turn();
  const bool blurs = options_.blur_size > 1;
  if (blurs) {
    blur(current, next, blurred_);
  }
  queue_.launch(kBackProject[options_.scale - 2], blurs ? blurred_ : current,
                evidence.samples.slice(first_channel, evidence.samples.count - first_channel),
                evidence.channels(), evidence.placements, evidence.samples.size.width, data_pull_,
                assessment_.slice(0), correction_);
  if (blurs) {
    blur(correction_, next, correction_);
  }
  queue_.launch(kDescend[prior_radius_ - 1], current, correction_, current.size.width,
                options_.scale, f32(options_.alpha), prior_pull_, prior_slope_, next);
}

void Reconstruction::blur(const Planes& from, const Planes& between, const Planes& to) const {
  const double sigma =
      options_.blur_sigma > 0 ? options_.blur_sigma : 0.15 * options_.blur_size + 0.35;
  const auto pass = [&](const Planes& sharp, int is_down, const Planes& blurred) {
    queue_.launch(kernels::superres_blur_phases, sharp, sharp.size.width, options_.scale, is_down,
                  options_.blur_size / 2, f32(sigma), blurred);
  };
  pass(from, 0, between);
  pass(between, 1, to);
}

}  // namespace haliflow::superres
