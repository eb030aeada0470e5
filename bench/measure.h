#pragma once

#include <functional>
#include <vector>

#include "haliflow/image.h"

namespace haliflow::bench {

/// The median time of `run`, in milliseconds. The outputs are spoilt before each run, and must
/// equal `expected`, a host image, after it.
double checked_milliseconds(const std::function<void()>& run, const std::vector<Image>& outputs,
                            const Image& expected);

inline double per_pixel(std::size_t bytes, const ImageView& image) {
  return static_cast<double>(bytes) / image.width() / image.height();
}

}  // namespace haliflow::bench
