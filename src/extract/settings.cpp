#include "src/extract/settings.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "src/rules.h"

namespace haliflow::extract {

void Settings::validate() const {
  require_range("step", step, -1e6, 1e6);
  require_range("bound", bound, 1e-3, 1e6);
  require_range("newWidth", new_width, 0, kMaxSide);
  require_range("newHeight", new_height, 0, kMaxSide);
  require_range("newShort", new_short, 0, kMaxSide);
  require(new_short == 0 || new_width + new_height == 0, "newShort", new_short,
          "must be 0 if newWidth or newHeight is given");
  require(step != 0 || (save_type == SaveType::jpg && !statistics), "step", step,
          "that writes frames as JPEG: other files and statistics need flow");
#ifndef HALIFLOW_WITH_JPEG
  require(save_type != SaveType::jpg, "saveType", "jpg",
          "this build leaves it out (HALIFLOW_WITH_JPEG)");
#endif
#ifndef HALIFLOW_WITH_HDF5
  require(save_type != SaveType::h5, "saveType", "h5",
          "this build leaves it out (HALIFLOW_WITH_HDF5)");
#endif
}

std::vector<SaveType> Settings::written_types() const {
  return statistics && save_type != SaveType::csv ? std::vector{save_type, SaveType::csv}
                                                  : std::vector{save_type};
}

ImageFormat Settings::resized(ImageFormat frame) const {
  std::int64_t width = new_width;
  std::int64_t height = new_height;
  if (new_short > 0 && std::min(frame.width, frame.height) > new_short) {
    (frame.width < frame.height ? width : height) = new_short;
  }
  if (width + height == 0) {
    return frame;
  }
  // In denseflow's order of operations, which decides the ties.
  const auto derived = [](double side, double other, double new_other) {
    return std::max(1L, std::lround(side / other * new_other));
  };
  width = width > 0 ? width : derived(frame.width, frame.height, height);
  height = height > 0 ? height : derived(frame.height, frame.width, width);
  check_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height), frame.type, frame.channels};
}

}  // namespace haliflow::extract
