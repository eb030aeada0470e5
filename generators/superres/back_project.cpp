#include "schedules/superres/back_project.h"
#include "generators/superres/placement.h"
#include "schedules/kernel.h"

namespace haliflow::superres {

/// The step down the data term's gradient. A sample is the mean of the estimate over a square of
/// `scale` pixels, at any offset: that is a bilinear mix of the squares at whole offsets. The
/// correction is the exact transpose, applied to the signs of the residuals.
///
/// A cell's samples all lie within it and the next, so each cell sums its own frames with fixed
/// weights. Nothing is gathered or scattered.
class BackProject : public Kernel<BackProject> {
 public:
  GeneratorParam<int> scale{"scale", 2, 2, kMaxScale};

  Input<Buffer<float, 3>> estimate{"estimate"};
  /// Those of a frame are `channels` planes after those of the one before.
  Input<Buffer<float, 3>> samples{"samples"};
  Input<int> channels{"channels"};
  Input<Buffer<int32_t, 3>> placements{"placements"};
  Input<int> width{"width"};
  /// The most that one sample moves a pixel.
  Input<float> pull{"pull"};
  /// Of the sign's linear part, in each cell.
  Input<Buffer<float, 3>> slopes{"slopes"};
  Output<Buffer<float, 3>> correction{"correction"};

  void generate() {
    const int s = scale;
    // Over the offsets (i, j) of a square, cells and channels: the sums over the squares.
    Func strips("strips");
    strips(i, j, x, y, c) = sum_of(s, [&](int k) {
      return estimate(unsafe_promise_clamped(x + (i + k) / s, 0, estimate.width() - 1),
                      unsafe_promise_clamped(clamp(y, 0, samples.height() - 1) * s + j, 0,
                                             estimate.height() - 1),
                      c * s + (i + k) % s);
    });
    Func squares("squares");
    squares(i, j, x, y, c) = sum_of(s, [&](int k) { return strips(i, j + k, x, y, c); });

    const Var frame("frame");
    const Expr frames = placements.channels();
    const Expr known = min(frame, frames - 1);
    Func sample("sample");
    sample(x, y, c, frame) = {select(frame < frames, overread(placements, x, y, known), 0),
                              overread(samples, x, y, known * channels + c)};
    const auto field = [&](const Expr& index) {
      return field_of(sample(x, y, c, frame)[0], index);
    };
    // Of offset i along axis j.
    Func share("share");
    share(i, j, x, y, c, frame) =
        clamp(1 - abs(field(j) * (static_cast<float>(s) / kOffsetSteps) - i), 0.0F, 1.0F);
    const Expr predicted = sum_of(s + 1, [&](int down) {
      return share(down, 1, x, y, c, frame) * sum_of(s + 1, [&](int right) {
               return share(right, 0, x, y, c, frame) * squares(right, down, x, y, c);
             });
    });
    const Expr residual = sample(x, y, c, frame)[1] - predicted / (s * s);
    Func force("force");
    force(x, y, c, frame) =
        clamp(residual * overread(slopes, x, y, 0), -1.0F, 1.0F) * field(kWeightField);
    const RDom each(0, (frames + kFrameRun - 1) / kFrameRun * kFrameRun, "each");
    Func forces("forces");
    forces(i, j, x, y, c) = 0.0F;
    forces(i, j, x, y, c) +=
        force(x, y, c, each) * share(j, 1, x, y, c, each) * share(i, 0, x, y, c, each);
    Func kept("kept");
    kept(i, j, x, y, c) =
        select(is_inside(x, y, width, samples.height()), forces(i, j, x, y, c), 0.0F);

    // A pixel lies in its own cell's squares up to its phase, and in the rest of the cell before's.
    Func across("across");
    across(i, j, x, y, c) =
        sum_of(s + 1, [&](int k) { return kept(k, j, x - select(k <= i, 0, 1), y, c); });
    Func cell("cell");
    cell(i, j, x, y, c) =
        sum_of(s + 1, [&](int k) { return across(i, k, x, y - select(k <= j, 0, 1), c); });
    correction(x, y, c) = cell(c % s, y % s, x, y / s, c / s) * (pull / kWeightSteps);

    are_planes({correction, estimate});
    are_planes({samples, placements, slopes});
    apply_schedule(BackProjection{strips, squares, sample, share, force, forces, each, kept, across,
                                  cell, correction, s});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::BackProject, kernel)
