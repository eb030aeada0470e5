#pragma once

#include <cstdint>
#include <optional>

#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// Draws disparity as an 8-bit RGB host image, from blue for the least (far) to red for the
/// greatest. Unknown pixels are black.
Image disparity_picture(const ImageView& disparity);

struct BadPixels {
  double percent = 0;
  std::int64_t pixels = 0;  ///< that were compared
};

/// The share of pixels that are unknown, or more than `threshold` from the truth, wherever that is
/// known and the mask has its brightest value. So Middlebury's occluded pixels, grey, are left out.
BadPixels bad_pixels(const ImageView& disparity, const ImageView& truth,
                     const std::optional<ImageView>& mask = std::nullopt, double threshold = 2);

}  // namespace haliflow
#pragma GCC visibility pop
