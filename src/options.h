// The rules that the solvers' options share.
#pragma once

#include <string_view>

#include "src/rules.h"

namespace haliflow {

template <typename Options>
Options preset_named(std::string_view name) {
  if (name == "opencv") {
    return Options::opencv();
  }
  if (name == "fast") {
    return Options::fast();
  }
  require(name == "default", "preset", name, "must be default, opencv or fast");
  return {};
}

/// Beyond these bounds, float arithmetic could overflow.
inline void require_weight(std::string_view field, double value, bool may_be_zero = false) {
  require_range(field, value, may_be_zero ? 0 : 1e-4, 1e4);
}

inline void require_levels(int levels) {
  require(levels >= 0, "levels", levels, "must be 0 (automatic) or more");
}

inline void require_scale_step(double step) {
  require(step > 0 && step < 1, "scale_step", step, "must be between 0 and 1");
}

inline void require_median_spacing(int spacing) {
  require_range("median_spacing", spacing, 0, 64);
}

inline void require_full_scale(double full_scale) {
  require(full_scale == 0 || (full_scale >= 1e-30 && full_scale <= 1e30), "full_scale", full_scale,
          "must be 0 (automatic) or from 1e-30 to 1e30");
}

}  // namespace haliflow
