#include "src/options.h"

#include "generators/superres/formats.h"
#include "haliflow/btvl1.h"

namespace haliflow {

BtvL1Options BtvL1Options::opencv() {
  return {.iterations = 180,
          .tau = 1.3,
          .kernel_size = 7,
          .radius = 4,
          .flow = FarnebackOptions::opencv()};
}

BtvL1Options BtvL1Options::fast() {
  return {.iterations = 10, .tau = 24, .radius = 2, .flow = BroxOptions::fast()};
}

BtvL1Options BtvL1Options::preset(std::string_view name) {
  return preset_named<BtvL1Options>(name);
}

void BtvL1Options::validate() const {
  require_range("scale", scale, 2, superres::kMaxScale);
  require_range("iterations", iterations, 1, 10000);
  require_weight("tau", tau);
  require_weight("lambda", lambda, true);
  require_range("alpha", alpha, 1e-4, 1);
  require_range("kernel_size", kernel_size, 1, 16);
  require(blur_size >= 1 && blur_size <= 31 && blur_size % 2 == 1, "blur_size", blur_size,
          "must be odd, from 1 to 31");
  require(blur_sigma == 0 || (blur_sigma >= 0.1 && blur_sigma <= 100), "blur_sigma", blur_sigma,
          "must be 0 (automatic) or from 0.1 to 100");
  require(blur_sigma == 0 || blur_size > 1, "blur_size", blur_size,
          "must be at least 3 with a blur_sigma");
  require_range("radius", radius, 0, 32);
  std::visit([](const auto& method) { method.validate(); }, flow);
  require_full_scale(full_scale);
}

}  // namespace haliflow
