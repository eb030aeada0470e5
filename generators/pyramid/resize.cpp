#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow {

/// Bilinear resampling. Output pixel x lies at x * ratio_x + offset_x in the source.
class Resize : public Kernel<Resize> {
 public:
  Input<Buffer<float, 3>> source{"source"};
  Input<int> source_width{"source_width"};
  Input<float> ratio_x{"ratio_x"};
  Input<float> ratio_y{"ratio_y"};
  Input<float> offset_x{"offset_x"};
  Input<float> offset_y{"offset_y"};
  /// Factors for the first two planes, since flow is measured in pixels.
  Input<float> gain_u{"gain_u"};
  Input<float> gain_v{"gain_v"};
  Output<Buffer<float, 3>> resized{"resized"};

  void generate() {
    const Func samples = clamped(source, source_width);
    const Expr at_x = x * ratio_x + offset_x;
    const Expr at_y = y * ratio_y + offset_y;
    const Expr left = cast<int>(floor(at_x));
    const Expr top = cast<int>(floor(at_y));
    const auto along = [&](const Expr& row) {
      return mix(samples(left, row, c), samples(left + 1, row, c), at_x - floor(at_x));
    };
    resized(x, y, c) =
        mix(along(top), along(top + 1), at_y - floor(at_y)) * mux(c, {gain_u, gain_v, 1.0F});

    are_planes({source});
    are_planes({resized});
    apply_schedule(PerPixel{.output = resized});
  }

 private:
  /// Exact where the two are equal, so that flat images stay flat.
  static Expr mix(const Expr& from, const Expr& to, const Expr& share) {
    return from + (to - from) * share;
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::Resize, kernel)
