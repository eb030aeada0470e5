#include "haliflow/tvl1.h"
#include "src/ingest.h"
#include "src/rules.h"

namespace haliflow {

TvL1Options TvL1Options::opencv() {
  return {.tau = 0.25,
          .lambda = 0.15,
          .theta = 0.3,
          .levels = 5,
          .warps = 5,
          .epsilon = 0.01,
          .iterations = 300,
          .scale_step = 0.8,
          .gamma = 0,
          .median = 0,
          .resampling = Resampling::corner};
}

TvL1Options TvL1Options::fast() {
  return {};
}

TvL1Options TvL1Options::preset(std::string_view name) {
  if (name == "opencv") {
    return opencv();
  }
  if (name == "fast") {
    return fast();
  }
  require(name == "default", "preset", name, "must be default, opencv or fast");
  return {};
}

void TvL1Options::validate() const {
  // The outer bounds keep float arithmetic finite; NaN fails every comparison.
  const auto require_weight = [](std::string_view field, double value) {
    require(value >= 1e-6 && value <= 1e6, field, value, "must be from 1e-6 to 1e6");
  };
  require_weight("tau", tau);
  require_weight("lambda", lambda);
  require_weight("theta", theta);
  require(levels >= 0, "levels", levels, "must be 0 (automatic) or more");
  require(warps >= 1 && warps <= 1000, "warps", warps, "must be from 1 to 1000");
  require(epsilon >= 0 && epsilon <= 1e6, "epsilon", epsilon, "must be from 0 to 1e6");
  require(iterations >= 1, "iterations", iterations, "must be at least 1");
  require(scale_step > 0 && scale_step < 1, "scale_step", scale_step, "must be between 0 and 1");
  require(gamma >= 0 && gamma <= 1e6, "gamma", gamma, "must be from 0 to 1e6");
  require(median == 0 || median == 3 || median == 5, "median", median, "must be 0, 3 or 5");
  check_full_scale(full_scale);
}

}  // namespace haliflow
