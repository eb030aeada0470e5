#pragma once

#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Linearises, about the current flow, the demand that each plane of the first image equals that of
/// the second. Each plane gives three terms, and the residual of a flow (u, v) is then
/// terms[0] u + terms[1] v + terms[2].
///
/// `Derived` declares the output, `terms`, after any inputs of its own. Its `compare(to_x, to_y)`
/// gives the slopes along x and y, and the mismatch, of (x, y, c) in the first image with that
/// position in the second.
template <typename Derived>
class Linearize : public Kernel<Derived> {
 public:
  Halide::GeneratorInput<Buffer<float, 3>> first{"first"};
  Halide::GeneratorInput<Buffer<float, 3>> second{"second"};
  Halide::GeneratorInput<Buffer<float, 3>> flow{"flow"};
  Halide::GeneratorInput<int> width{"width"};

  void generate() {
    auto& terms = static_cast<Derived*>(this)->terms;
    const Expr u = flow(x, y, 0);
    const Expr v = flow(x, y, 1);
    Func compared("compared");
    compared(x, y, c) = static_cast<Derived*>(this)->compare(x + u, y + v);

    const Tuple own = compared(x, y, c / 3);
    terms(x, y, c) = mux(c % 3, {own[0], own[1], own[2] - own[0] * u - own[1] * v});

    are_planes({terms, first, second, flow});
    this->apply_schedule(
        PerPixel{.output = terms, .channels = 3, .in_groups = true, .shared = {compared}});
  }
};

}  // namespace haliflow
