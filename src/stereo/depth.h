#pragma once

#include <optional>
#include <vector>

#include "haliflow/depth.h"
#include "src/io/ply.h"

namespace haliflow::stereo {

/// What `write_point_cloud` writes.
std::vector<io::Point> point_cloud(const ImageView& disparity, const StereoCamera& camera,
                                   const ImageView& left, const std::optional<ImageView>& valid);

}  // namespace haliflow::stereo
