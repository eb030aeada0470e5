#pragma once

#include <cstdint>

#include "haliflow/image.h"

#pragma GCC visibility push(default)
namespace haliflow {

/// Draws flow on the Middlebury colour wheel, as an 8-bit RGB host image: hue is direction, and
/// saturation is length over `full_length` (0: the longest vector). Unknown vectors are black.
Image flow_picture(const ImageView& flow, float full_length = 0);

struct EndpointError {
  double mean = 0;          ///< distance in pixels
  std::int64_t pixels = 0;  ///< where the truth is known
};

/// Compares flow with ground truth of the same size, wherever that is known.
EndpointError endpoint_error(const ImageView& flow, const ImageView& truth);

}  // namespace haliflow
#pragma GCC visibility pop
