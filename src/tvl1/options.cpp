#include "src/options.h"
#include "haliflow/tvl1.h"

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
  return preset_named<TvL1Options>(name);
}

void TvL1Options::validate() const {
  require_weight("tau", tau);
  require_weight("lambda", lambda);
  require_weight("theta", theta);
  require_levels(levels);
  require_range("warps", warps, 1, 1000);
  require_weight("epsilon", epsilon, true);
  require(iterations >= 1, "iterations", iterations, "must be at least 1");
  require_scale_step(scale_step);
  require_weight("gamma", gamma, true);
  require_median_spacing(median_spacing);
  require_full_scale(full_scale);
}

}  // namespace haliflow
