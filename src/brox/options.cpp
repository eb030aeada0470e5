#include "src/options.h"

#include "haliflow/brox.h"

namespace haliflow {

BroxOptions BroxOptions::opencv() {
  return {.alpha = 0.197,
          .gamma = 50,
          .scale_step = 0.8,
          .levels = 150,
          .warps = 1,
          .inner_iterations = 5,
          .sweeps = 10,
          .relaxation = 1.9,
          .normalises = false,
          .median_spacing = 0};
}

BroxOptions BroxOptions::fast() {
  return {.scale_step = 0.5, .warps = 2, .inner_iterations = 1, .median_spacing = 3};
}

BroxOptions BroxOptions::preset(std::string_view name) {
  return preset_named<BroxOptions>(name);
}

void BroxOptions::validate() const {
  require_weight("alpha", alpha);
  require_weight("gamma", gamma, true);
  require_scale_step(scale_step);
  require_levels(levels);
  require_range("warps", warps, 1, 100);
  require_range("inner_iterations", inner_iterations, 1, 100);
  require_range("sweeps", sweeps, 1, 1000);
  require(relaxation > 0 && relaxation < 2, "relaxation", relaxation, "must be between 0 and 2");
  require_median_spacing(median_spacing);
  require_full_scale(full_scale);
}

}  // namespace haliflow
