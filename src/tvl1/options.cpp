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
          .median_spacing = 0,
          .data_term = DataTerm::brightness,
          .resampling = Resampling::corner};
}

TvL1Options TvL1Options::fast() {
  return {.theta = 0.4, .warps = 2, .iterations = 8, .scale_step = 0.5, .median_spacing = 3};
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
    require(value >= 1e-4 && value <= 1e4, field, value, "must be from 0.0001 to 10000");
  };
  require_weight("tau", tau);
  require_weight("lambda", lambda);
  require_weight("theta", theta);
  require(levels >= 0, "levels", levels, "must be 0 (automatic) or more");
  require(warps >= 1 && warps <= 1000, "warps", warps, "must be from 1 to 1000");
  require(epsilon >= 0 && epsilon <= 1e4, "epsilon", epsilon, "must be from 0 to 10000");
  require(iterations >= 1, "iterations", iterations, "must be at least 1");
  require(scale_step > 0 && scale_step < 1, "scale_step", scale_step, "must be between 0 and 1");
  require(gamma >= 0 && gamma <= 1e4, "gamma", gamma, "must be from 0 to 10000");
  require(median_spacing >= 0 && median_spacing <= 64, "median_spacing", median_spacing,
          "must be from 0 (off) to 64");
  check_full_scale(full_scale);
}

}  // namespace haliflow
