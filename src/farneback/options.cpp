#include "src/options.h"

#include "haliflow/farneback.h"

namespace haliflow {

FarnebackOptions FarnebackOptions::opencv() {
  return {.reduced_levels = 5,
          .shortest_side = 32,
          .scale_step = 0.5,
          .fast_pyramids = false,
          .window_size = 13,
          .window = Window::box,
          .iterations = 10,
          .poly_radius = 5,
          .poly_sigma = 1.1,
          .fills_flat_regions = false};
}

FarnebackOptions FarnebackOptions::fast() {
  return {.scale_step = 0.5, .fast_pyramids = true, .window_size = 13, .iterations = 2};
}

FarnebackOptions FarnebackOptions::preset(std::string_view name) {
  return preset_named<FarnebackOptions>(name);
}

void FarnebackOptions::validate() const {
  require_range("reduced_levels", reduced_levels, 0, 100);
  require_range("shortest_side", shortest_side, 4, kMaxSide);
  require_scale_step(scale_step);
  require(!fast_pyramids || scale_step == 0.5, "scale_step", scale_step,
          "must be 0.5 with fast_pyramids");
  require_range("window_size", window_size, 1, 201);
  require_range("iterations", iterations, 1, 1000);
  require(poly_radius == 5 || poly_radius == 7, "poly_radius", poly_radius, "must be 5 or 7");
  require(poly_sigma == 0 || (poly_sigma >= 0.3 && poly_sigma <= 100), "poly_sigma", poly_sigma,
          "must be 0 (automatic) or from 0.3 to 100");
  require_full_scale(full_scale);
}

}  // namespace haliflow
