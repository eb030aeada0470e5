#pragma once

#include <optional>
#include <vector>

#include "haliflow/depth.h"
#include "src/io/ply.h"

namespace haliflow::stereo {

/// What `write_point_cloud` writes, from the result of `depth_from_disparity`.
std::vector<io::Point> point_cloud(const Image& depth, const StereoCamera& camera,
                                   const ImageView& left, const std::optional<ImageView>& valid);

}  // namespace haliflow::stereo
