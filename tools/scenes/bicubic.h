#pragma once

#include "haliflow/image.h"

namespace haliflow::scenes {

/// An 8-bit image at another size, with the arithmetic of OpenCV's INTER_CUBIC, in which the
/// recorded baselines were made.
Image bicubic(const ImageView& image, int width, int height);

}  // namespace haliflow::scenes
