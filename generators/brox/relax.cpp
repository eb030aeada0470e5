#include "generators/brox/system.h"
#include "generators/recurrence.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/recurrence/recurrence.h"

namespace haliflow {

/// A few sweeps of red-black successive over-relaxation on the system from BroxWeigh.
class BroxRelax : public Kernel<BroxRelax> {
 public:
  Input<Buffer<float, 3>> system{"system"};
  Input<Buffer<float, 3>> flow{"flow"};
  Input<int> width{"width"};
  Input<int> height{"height"};
  Input<float> relaxation{"relaxation"};
  Input<int> sweeps{"sweeps"};
  Output<Buffer<float, 3>> relaxed{"relaxed"};

  void generate() {
    const auto read = [&](const Halide::ImageParam& planes, const Expr& plane) {
      return select(is_inside(x, y, width, height), overread(planes, x, y, plane), 0.0F);
    };
    Func initial("initial");
    initial(x, y, c) = read(flow, c);
    std::vector<Expr> planes(kBroxPlanes);
    for (int plane = 0; plane < kBroxPlanes; ++plane) {
      planes[plane] = read(system, plane);
    }
    equations_(x, y) = Tuple(planes);

    const auto sweep = [this](const Func& state) {
      const Func red = relax_colour(state, 0);
      return Step{{red}, relax_colour(red, 1), {}};
    };
    apply_schedule(Recurrence{.initial = initial,
                              .constants = equations_,
                              .channels = 2,
                              .step = sweep,
                              .reach = 2,
                              .width = width,
                              .height = height,
                              .steps = sweeps,
                              .steps_at_once = {2, 3, 4, 5, 10},
                              .result = relaxed});
    are_planes({relaxed, system, flow});
  }

 private:
  /// Updates the pixels whose x + y has this parity, from their neighbours, which all have the
  /// other.
  Func relax_colour(const Func& state, int parity) {
    const Tuple own = equations_(x, y);
    const auto solve = [&](int component, const Expr& other) {
      const Expr neighbours = own[kLinkLeft] * state(x - 1, y, component) +
                              own[kLinkUp] * state(x, y - 1, component) +
                              equations_(x + 1, y)[kLinkLeft] * state(x + 1, y, component) +
                              equations_(x, y + 1)[kLinkUp] * state(x, y + 1, component);
      const Expr solution = own[kInverseU + component] *
                            (neighbours + own[kPullU + component] - own[kCoupling] * other);
      return state(x, y, component) + relaxation * (solution - state(x, y, component));
    };
    const Expr u = solve(0, state(x, y, 1));
    Func updated(parity == 0 ? "red" : "black");
    updated(x, y, c) = select((x + y) % 2 == parity, mux(c, {u, solve(1, u)}), state(x, y, c));
    return updated;
  }

  Func equations_{"equations"};
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::BroxRelax, kernel)
