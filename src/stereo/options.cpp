#include "src/options.h"

#include <algorithm>
#include <cmath>

#include "haliflow/csbp.h"

namespace haliflow {

CsbpOptions CsbpOptions::opencv() {
  return {.iterations = 8,
          .levels = 4,
          .planes = 4,
          .cost = MatchCost::absolute_difference,
          .max_data_term = 30,
          .disc_single_jump = 10,
          .max_disc_term = 160,
          .subpixel = false,
          .left_right_check = false,
          .median_spacing = 0};
}

CsbpOptions CsbpOptions::fast() {
  return {.iterations = 2, .subpixel = false, .left_right_check = false};
}

CsbpOptions CsbpOptions::preset(std::string_view name) {
  return preset_named<CsbpOptions>(name);
}

CsbpOptions CsbpOptions::recommended_for(int width, int height) const {
  check_size(width, height);
  const int longest = std::max(width, height);
  CsbpOptions options = *this;
  const auto share_of_width = static_cast<int>(static_cast<float>(width) / 3.14F);
  options.disparities = std::clamp(share_of_width + share_of_width % 2, 2, kMaxDisparities);
  options.iterations = longest / 100 + (longest <= 1200 ? 4 : -4);
  options.levels = std::max(1, 2 * static_cast<int>(std::log(longest)) / 3);
  options.planes = std::max(1, options.disparities >> (options.levels + 1));
  return options;
}

void CsbpOptions::validate() const {
  require_range("disparities", disparities, 1, kMaxDisparities);
  require_range("min_disparity", min_disparity, -kMaxSide, kMaxSide);
  require_range("iterations", iterations, 1, 1000);
  require_range("levels", levels, 0, 8);
  require_range("planes", planes, 1, kMaxDisparities);
  require_range("max_data_term", max_data_term, 1, 1e4);
  require_weight("data_weight", data_weight);
  require_weight("disc_single_jump", disc_single_jump);
  require_weight("max_disc_term", max_disc_term);
  require_median_spacing(median_spacing);
  require_full_scale(full_scale);
}

}  // namespace haliflow
