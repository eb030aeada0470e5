#pragma once

#include <opencv2/core.hpp>

#include "src/sample_types.h"

namespace haliflow::bench {

/// Of an interleaved host image, without a copy.
inline cv::Mat as_mat(const ImageView& image) {
  const int depth =
      with_sample_type(image.type(), []<typename T>(T) -> int { return cv::DataType<T>::depth; });
  return {image.height(), image.width(), CV_MAKETYPE(depth, channel_count(image.channels())),
          const_cast<void*>(image.data()), static_cast<std::size_t>(image.strides().row)};
}

}  // namespace haliflow::bench
