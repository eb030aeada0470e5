#include "generators/ingest/level.h"
#include "generators/superres/survey.h"
#include "schedules/kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::superres {

/// Writes an estimate to a caller's image, in the units of the frames.
class ExportFrame : public Kernel<ExportFrame> {
 public:
  Input<Buffer<float, 3>> estimate{"estimate"};
  Input<int> scale{"scale"};
  Input<float> stated_gain{"stated_gain"};
  Input<Buffer<float, 0>> found_gain{"found_gain"};
  Input<Buffer<int32_t, 1>> contrast_sums{"contrast_sums"};
  Output<Buffer<void, 3>> image{"image"};

  void generate() {
    const Expr across = x + scale / 2;
    // Floats divide in vectors, and the half keeps the quotient clear of whole numbers.
    const Expr column = cast<int>((across + 0.5F) / scale);
    const Expr plane =
        unsafe_promise_clamped(c * scale + across - column * scale, 0, estimate.channels() - 1);
    const Expr value = overread(estimate, column, y + scale / 2, plane) /
                       (chosen_gain(stated_gain, found_gain()) * contrast_stretch(contrast_sums));
    const Halide::Type type = image.type();
    image(x, y, c) =
        type.is_float() ? value : cast(type, round(clamp(value, 0.0F, cast<float>(type.max()))));

    are_planes({estimate});
    is_strided(image);
    is_survey_result(contrast_sums);
    apply_schedule(PerPixel{.output = image, .padded = false});
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::ExportFrame, kernel)
