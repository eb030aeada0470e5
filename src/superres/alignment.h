#pragma once

#include <cstdint>

#include "haliflow/btvl1.h"
#include "runtime/workspace.h"
#include "src/ingest/gains.h"
#include "src/superres/window.h"

namespace haliflow::superres {

/// What the frames of a window say about its base frame.
struct Evidence {
  /// For each frame, a plane for each channel, in stretched grey levels. The base frame is first.
  runtime::Planes samples;
  /// A plane for each frame.
  runtime::PlanesOf<std::int32_t> placements;
  runtime::Array noise_sums;
  /// They give the stretch.
  runtime::Array contrast_sums = {};

  int channels() const { return samples.count / placements.count; }
  runtime::Planes samples_of(int frame) const {
    return samples.slice(frame * channels(), channels());
  }
};

/// Brings the frames of a window to the base frame, and weighs their pixels.
class Alignment {
 public:
  Alignment(runtime::Queue& queue, const BtvL1Options& options)
      : queue_(queue), options_(options) {}

  void lay_out(runtime::Layout& layout, runtime::Size size, int channels);
  /// For a clip of `frames` so far. Those that it lacks get no weight.
  void align(const FrameWindow& window, std::int64_t base, std::int64_t frames,
             const Gain& gain) const;

  const Evidence& evidence() const { return evidence_; }

 private:
  /// Of the noise and the contrast. One of each frame's trust follows them.
  static constexpr int kBaseSurveys = 2;

  runtime::Array survey(int index) const {
    // A layout that only measures gives no memory.
    return runtime::Array::vector(sums_ == nullptr ? sums_ : sums_ + 2L * index, 2);
  }
  runtime::Array trust_sums(int frame) const { return survey(kBaseSurveys + frame); }
  void add_frame(int frame, int distance, const runtime::Planes& planes, const Gain& gain,
                 const runtime::Planes& track) const;

  runtime::Queue& queue_;
  BtvL1Options options_;
  Evidence evidence_;
  std::int32_t* sums_ = nullptr;
  /// Two tracks, and one that stays where it is.
  runtime::Planes tracks_;
  /// A neighbour's samples, before their brightness is matched.
  runtime::Planes unmatched_;
  runtime::Planes differences_;
};

}  // namespace haliflow::superres
