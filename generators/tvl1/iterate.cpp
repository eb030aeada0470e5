#include "generators/recurrence.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/recurrence/recurrence.h"

namespace haliflow {

/// A few primal-dual iterations of TV-L1, on a linearised data term. Zach, Pock and
/// Bischof (2007), propositions 1 and 2; the illumination unknown is Chambolle and Pock's (2011).
class TvL1Iterate : public Kernel<TvL1Iterate> {
 public:
  /// 2 for u and v; 3 adds illumination.
  GeneratorParam<int> unknowns{"unknowns", 2, 2, 3};

  /// From Linearize.
  Input<Buffer<float, 3>> terms{"terms"};
  /// Each has one plane for each unknown.
  Input<Buffer<float, 3>> primal{"primal"};
  Input<Buffer<float, 3>> dual_x{"dual_x"};
  Input<Buffer<float, 3>> dual_y{"dual_y"};
  Input<int> width{"width"};
  Input<int> height{"height"};

  Input<float> lambda_theta{"lambda_theta"};
  Input<float> theta{"theta"};
  Input<float> tau_over_theta{"tau_over_theta"};
  Input<float> gamma{"gamma"};

  /// The steps that earlier trips of the surrounding loop took.
  Input<Buffer<int64_t, 0>> steps_done{"steps_done"};
  /// This launch takes `steps_left` - `steps_done` steps, up to `most_steps`. If `last_residual` is
  /// at most `stop_residual`, it takes none and just copies the state.
  Input<int> steps_left{"steps_left"};
  Input<int> most_steps{"most_steps"};
  Input<Buffer<int64_t, 0>> last_residual{"last_residual"};
  Input<int64_t> stop_residual{"stop_residual"};
  /// Whether the duals count as zero, on the loop's first trip.
  Input<bool> resets_duals{"resets_duals"};
  /// Units of `residual` for each squared pixel of change; 0 measures nothing.
  Input<float> residual_scale{"residual_scale"};

  /// The new primal, dual_x and dual_y.
  Output<Func> next{"next", {Float(32), Float(32), Float(32)}, 3};
  Output<Buffer<int64_t, 0>> residual{"residual"};

  void generate() {
    const Expr inside = is_inside(x, y, width, height);
    const auto read = [&](const Halide::ImageParam& planes, const Expr& plane, const Expr& wanted) {
      return select(wanted, overread(planes, x, y, plane), 0.0F);
    };

    Func initial("initial");
    const Expr has_duals = inside && (!resets_duals || steps_done() > 0);
    initial(x, y, c) = {read(primal, c, inside), read(dual_x, c, has_duals),
                        read(dual_y, c, has_duals)};

    const Expr slope_x = read(terms, 0, inside);
    const Expr slope_y = read(terms, 1, inside);
    Expr norm = slope_x * slope_x + slope_y * slope_y;
    if (unknowns == 3) {
      norm += gamma * gamma;
    }
    // Where the image is flat, the step is at its limit unless the residual is all but zero.
    constexpr float kFlat = 0x1p-23F;
    data_(x, y) = {slope_x, slope_y, read(terms, 2, inside), -1.0F / max(norm, kFlat)};

    const Expr steps = clamp(steps_left - cast<int>(steps_done()), 0, most_steps);
    apply_schedule(Recurrence{
        .initial = initial,
        .constants = data_,
        .channels = unknowns,
        .step = [this](const Func& state) { return step(state); },
        .width = width,
        .height = height,
        .steps = select(last_residual() > stop_residual, steps, 0),
        .steps_at_once = {4, 8},
        .measure = residual_scale > 0,
        .result = next,
        .residual = residual,
    });
    const auto outputs = Func(next).output_buffers();
    are_planes({outputs[0], terms, primal, dual_x, dual_y}, {outputs[1], outputs[2]});
  }

 private:
  Step step(const Func& state) {
    const auto old = [&](const Expr& unknown) { return Expr(state(x, y, unknown)[0]); };
    const std::vector<Expr> slopes = {data_(x, y)[0], data_(x, y)[1], gamma};

    // The proximal step of the data term, along the gradient.
    Expr mismatch = data_(x, y)[2];
    for (int unknown = 0; unknown < unknowns; ++unknown) {
      mismatch += slopes[unknown] * old(unknown);
    }
    const Expr stride = clamp(mismatch * data_(x, y)[3], -lambda_theta, lambda_theta);
    const Expr divergence =
        (state(x, y, c)[1] - state(x - 1, y, c)[1]) + (state(x, y, c)[2] - state(x, y - 1, c)[2]);
    Func moved("moved");
    moved(x, y, c) = (old(c) + stride * mux(c, slopes)) + theta * divergence;

    // No gradient crosses the border, so the duals there stay zero and nothing outside gets in.
    const auto forward = [&](const Expr& position, const Expr& side, const Expr& neighbour) {
      return select(position >= 0 && position < side - 1, neighbour - moved(x, y, c), 0.0F);
    };
    const Expr along_x = forward(x, width, moved(x + 1, y, c));
    const Expr along_y = forward(y, height, moved(x, y + 1, c));
    Func divisor("divisor");
    divisor(x, y, c) = 1.0F + tau_over_theta * sqrt(along_x * along_x + along_y * along_y);
    // Reciprocals are the scarcest operation, so u and v share one.
    const Expr shared = 1.0F / (divisor(x, y, 0) * divisor(x, y, 1));
    std::vector<Expr> shrinks = {shared * divisor(x, y, 1), shared * divisor(x, y, 0)};
    if (unknowns == 3) {
      shrinks.push_back(1.0F / divisor(x, y, 2));
    }
    const Expr shrink = mux(c, shrinks);
    Func stepped("stepped");
    stepped(x, y, c) = {moved(x, y, c), (state(x, y, c)[1] + tau_over_theta * along_x) * shrink,
                        (state(x, y, c)[2] + tau_over_theta * along_y) * shrink};

    const Expr du = moved(x, y, 0) - old(0);
    const Expr dv = moved(x, y, 1) - old(1);
    Func change("change");
    change(x, y) = cast<int32_t>(min((du * du + dv * dv) * residual_scale + 0.5F, kMaxChange));
    return {{moved}, stepped, change};
  }

  /// The slopes, the offset and -1 / |slope|^2.
  Func data_{"data"};
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::TvL1Iterate, kernel)
