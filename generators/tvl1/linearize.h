#pragma once

#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Linearises a data term about the current flow: with these planes, the residual of a flow (u, v)
/// is terms[0] u + terms[1] v + terms[2]. Zach, Pock and Bischof (2007).
///
/// `Derived::compare(image, to_x, to_y)` gives the slopes along x and y, and the mismatch, of pixel
/// (x, y) of the first image with that position in the second.
template <typename Derived>
class TvL1Linearize : public Kernel<Derived> {
 public:
  /// The first and the second image.
  Halide::GeneratorInput<Buffer<float, 3>> images{"images"};
  Halide::GeneratorInput<Buffer<float, 3>> flow{"flow"};
  Halide::GeneratorInput<int> width{"width"};
  Halide::GeneratorOutput<Buffer<float, 3>> terms{"terms"};

  void generate() {
    const Expr u = flow(x, y, 0);
    const Expr v = flow(x, y, 1);
    Func compared("compared");
    compared(x, y) = static_cast<Derived*>(this)->compare(clamped(images, width), x + u, y + v);

    const Expr slope_x = compared(x, y)[0];
    const Expr slope_y = compared(x, y)[1];
    terms(x, y, c) = mux(c, {slope_x, slope_y, compared(x, y)[2] - slope_x * u - slope_y * v});

    are_planes({terms, images, flow});
    this->apply_schedule(PerPixel{.output = terms, .channels = 3, .shared = {compared}});
  }
};

}  // namespace haliflow
