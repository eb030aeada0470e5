#include "schedules/kernel.h"
#include "schedules/superres/survey.h"

namespace haliflow::superres {

/// The harmonic mean of the local energy of the finest detail. The smoothest places decide it, and
/// there that detail is noise. The filter is Immerkaer's (1996).
class SurveyNoise : public Kernel<SurveyNoise> {
 public:
  Input<Buffer<float, 3>> frame{"frame"};
  Input<int> width{"width"};
  Output<Buffer<int32_t, 1>> sums{"sums"};

  void generate() {
    const Func pixels = clamped(frame, width);
    const Expr green = min(1, frame.channels() - 1);
    const auto bend = [](const auto& at) { return at(-1) - 2 * at(0) + at(1); };
    const auto squared_detail = [&](int column, int row) {
      const Expr detail = bend([&](int down) {
        return bend([&](int right) { return pixels(x + column + right, y + row + down, green); });
      });
      return detail * detail / 36;
    };
    const Expr energy =
        sum_of(25, [&](int tap) { return squared_detail(tap % 5 - 2, tap / 5 - 2); }) / 25;
    // Black bars and clipped highlights say nothing of the noise, nor do windows mostly in them.
    const Expr in_row = sum_of(5, [&](int tap) { return squared_detail(tap - 2, 0); });
    const Expr in_column = sum_of(5, [&](int tap) { return squared_detail(0, tap - 2); });
    const Expr counts = select(min(in_row, in_column) > 5e-3F, 1.0F, 0.0F);
    Func terms("terms");
    terms(x, y) = {counts, counts / sqrt(energy + 0.1F)};

    are_planes({frame});
    apply_schedule(Survey(terms, width, frame.height(), sums));
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::SurveyNoise, kernel)
