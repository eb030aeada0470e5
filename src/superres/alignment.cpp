#include "src/superres/alignment.h"

#include "kernels/superres_compare_samples.h"
#include "kernels/superres_follow.h"
#include "kernels/superres_match_brightness.h"
#include "kernels/superres_place.h"
#include "kernels/superres_survey_contrast.h"
#include "kernels/superres_survey_noise.h"
#include "kernels/superres_survey_trust.h"
#include "kernels/superres_take_samples.h"

namespace haliflow::superres {

using runtime::Planes;

void Alignment::lay_out(runtime::Layout& layout, runtime::Size size, int channels) {
  const int frames = 2 * options_.radius + 1;
  sums_ = layout.take<std::int32_t>(2L * (kBaseSurveys + frames));
  evidence_ = {layout.take_planes(size, channels * frames),
               layout.take_planes<std::int32_t>(size, frames), survey(0), survey(1)};
  tracks_ = layout.take_planes(size, 9);
  unmatched_ = layout.take_planes(size, channels);
  differences_ = layout.take_planes(size, channels);
}

void Alignment::align(const FrameWindow& window, std::int64_t base, std::int64_t frames,
                      const Gain& gain) const {
  const Planes still = tracks_.slice(6, 3);
  queue_.zero(sums_, sizeof(std::int32_t) * 2 * (kBaseSurveys + evidence_.placements.count));
  queue_.zero(still.data, still.bytes());
  queue_.launch(kernels::superres_survey_contrast, window.frame(base), gain.stated, gain.found,
                still.size.width, evidence_.contrast_sums);
  add_frame(0, 0, window.frame(base), gain, still);

  int frame = 1;
  for (const int step : {-1, 1}) {
    Planes track = still;
    for (int distance = 1; distance <= options_.radius; ++distance) {
      const std::int64_t to = base + std::int64_t{step} * distance;
      if (to < 0 || to >= frames) {
        break;
      }
      const Planes extended = tracks_.slice(3 * (distance % 2), 3);
      queue_.launch(kernels::superres_follow, track, trust_sums(distance == 1 ? 0 : frame - 1),
                    window.flow(to - step, to), window.flow(to, to - step), track.size.width,
                    extended);
      track = extended;
      add_frame(frame++, distance, window.frame(to), gain, track);
    }
  }
  // Without weight, rather than left out, so that one graph serves the ends of a clip too.
  for (; frame < evidence_.placements.count; ++frame) {
    queue_.zero(evidence_.placements.slice(frame).data, evidence_.placements.slice(frame).bytes());
    queue_.zero(evidence_.samples_of(frame).data, evidence_.samples_of(frame).bytes());
  }
}

void Alignment::add_frame(int frame, int distance, const Planes& planes, const Gain& gain,
                          const Planes& track) const {
  const int width = track.size.width;
  const Planes base = evidence_.samples_of(0);
  const Planes taken = frame == 0 ? base : unmatched_;
  const auto placements = evidence_.placements.slice(frame);
  queue_.launch(kernels::superres_take_samples, planes, gain.stated, gain.found,
                evidence_.contrast_sums, track, width, options_.scale, taken);
  if (frame == 0) {
    queue_.launch(kernels::superres_survey_noise, base, width, evidence_.noise_sums);
  }
  queue_.launch(kernels::superres_compare_samples, taken, base, track, width, options_.scale,
                differences_);
  queue_.launch(kernels::superres_survey_trust, track, differences_, base, width,
                evidence_.noise_sums, trust_sums(frame));
  queue_.launch(kernels::superres_place, track, taken, differences_, base, width,
                evidence_.noise_sums, trust_sums(frame), options_.scale, distance, placements);
  if (frame > 0) {
    queue_.launch(kernels::superres_match_brightness, taken, differences_, placements, width,
                  evidence_.samples_of(frame));
  }
}

}  // namespace haliflow::superres
