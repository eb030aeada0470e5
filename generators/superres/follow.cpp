#include "generators/superres/track.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// Extends a track by one frame, with the flow at the place that it has reached.
class Follow : public Kernel<Follow> {
 public:
  Input<Buffer<float, 3>> track{"track"};
  /// Of the frame that it has reached.
  Input<Buffer<int32_t, 1>> trust_sums{"trust_sums"};
  Input<Buffer<float, 3>> onward{"onward"};
  Input<Buffer<float, 3>> back{"back"};
  Input<int> width{"width"};
  Output<Buffer<float, 3>> extended{"extended"};

  void generate() {
    const auto flow_at = [&](const Halide::ImageParam& flow, const Expr& u, const Expr& v) {
      const Expr at_x = clamp(x + u, -1.0F, cast<float>(width));
      const Expr at_y = clamp(y + v, -1.0F, cast<float>(track.height()));
      const Func vectors = clamped(flow, width);
      return std::array{bilinear(vectors, at_x, at_y, 0), bilinear(vectors, at_x, at_y, 1)};
    };
    const auto so_far = [&](int plane) { return select(x < width, track(x, y, plane), 0.0F); };
    const auto step = flow_at(onward, so_far(0), so_far(1));
    const Expr u = so_far(0) + step[0];
    const Expr v = so_far(1) + step[1];
    const auto step_back = flow_at(back, u, v);
    const Expr miss_u = step[0] + step_back[0];
    const Expr miss_v = step[1] + step_back[1];
    const Expr is_lost =
        is_beyond_a_cut(trust_sums) || !lands_inside(x + u, y + v, width, track.height());
    // The mean of the two flows is better than either.
    Func next("next");
    next(x, y) = {u - miss_u / 2, v - miss_v / 2,
                  select(is_lost, kMostDoubt,
                         min(so_far(2) + miss_u * miss_u + miss_v * miss_v, kMostDoubt))};
    extended(x, y, c) = mux(c, Tuple(next(x, y)));

    are_planes({extended, track, onward, back});
    is_survey_result(trust_sums);
    apply_schedule(PerPixel{.output = extended, .channels = 3, .shared = {next}});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::Follow, kernel)
