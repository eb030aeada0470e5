#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::stereo {

/// 0 where the right view's disparity at a pixel's match is within 1 of its own, otherwise 1.
class CrossCheck : public Kernel<CrossCheck> {
 public:
  Input<Buffer<int32_t, 3>> labels{"labels"};
  /// They count down from the greatest disparity.
  Input<Buffer<int32_t, 3>> right_labels{"right_labels"};
  Input<uint32_t> right_level{"right_level"};
  Input<int> width{"width"};
  Input<int> min_disparity{"min_disparity"};
  Input<int> disparities{"disparities"};
  Output<Buffer<int32_t, 3>> failures{"failures"};

  void generate() {
    const Expr label = labels(x, y, 0) / kStepsPerPixel;
    const Expr match = x - min_disparity - label;
    const Expr theirs =
        overread(right_labels, clamp(match, 0, width - 1) >> right_level, y >> right_level, 0);
    const Expr agrees = absd(disparities - 1 - theirs / kStepsPerPixel, label) <= 1;
    failures(x, y, c) = select(match >= 0 && match < width && agrees, 0, 1);

    are_planes({failures, labels});
    are_planes({right_labels});
    apply_schedule(PerPixel{.output = failures, .channels = 1});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::CrossCheck, kernel)
