#pragma once

#include "haliflow/opencv.h"

namespace haliflow::bench {

/// The order of the channels does not change a time.
inline cv::Mat as_mat(const ImageView& image) {
  return mat_of(image, image.channels());
}

}  // namespace haliflow::bench
