#pragma once

#include <filesystem>
#include <optional>

#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// A rectified pair of cameras. All but the baseline are in pixels.
struct StereoCamera {
  double focal_length = 0;
  /// Depths and points come in its unit.
  double baseline = 0;
  /// The left camera's principal point; the middle of the image if it is not given.
  std::optional<double> principal_x = std::nullopt;
  std::optional<double> principal_y = std::nullopt;
  /// The right principal point's x less the left's, which Middlebury calls doffs.
  double disparity_offset = 0;

  /// Throws InvalidArgument for the first field that breaks its rule.
  void validate() const;
};

/// focal_length * baseline / (d + disparity_offset), as a float host image. It is NaN where d is
/// unknown or the divisor is not positive.
Image depth_from_disparity(const ImageView& disparity, const StereoCamera& camera);

/// Writes binary .ply, whole or not at all: a point for each pixel that has a depth and is not 0 in
/// `valid`, coloured from the left image. x runs right, y down and z away from the left camera.
void write_point_cloud(const std::filesystem::path& path, const ImageView& disparity,
                       const StereoCamera& camera, const ImageView& left,
                       const std::optional<ImageView>& valid = std::nullopt);

}  // namespace haliflow
#pragma GCC visibility pop
