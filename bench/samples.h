// Images with ground truth, and how a result is scored against it. The tests use them too.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "haliflow/haliflow.h"

namespace haliflow::bench {

enum class Task { flow, stereo, superres };

/// The frame of a clip that has ground truth.
inline constexpr int kScoredFrame = 7;

struct Sample {
  Task task;
  /// A pair, or a clip.
  std::vector<Image> images;
  Image truth;
  /// Where a disparity counts.
  std::optional<Image> mask = std::nullopt;
  /// How many a matcher should try.
  int disparities = 0;

  /// The mean endpoint error, the per cent of bad pixels, or the PSNR without a border.
  double score(const ImageView& result) const;
};

/// Where the truth of the sample in this folder is, or else should be.
std::filesystem::path truth_file(Task task, const std::filesystem::path& folder);

/// From a folder that is laid out as docs/benchmark.md says. Throws FileError.
Sample read_sample(Task task, const std::filesystem::path& folder);

/// Of 8-bit host images, in dB, without a frame of `margin` pixels.
double psnr(const ImageView& image, const ImageView& truth, int margin = 0);

/// The result for one frame of a clip.
Image enlarge_frame(const Device& device, const BtvL1Options& options,
                    const std::vector<Image>& clip, int frame);

}  // namespace haliflow::bench
