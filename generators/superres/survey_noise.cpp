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
    const Expr energy =
        sum_of(25,
               [&](int tap) {
                 const Expr detail = bend([&](int down) {
                   return bend([&](int right) {
                     return pixels(x + tap % 5 - 2 + right, y + tap / 5 - 2 + down, green);
                   });
                 });
                 return detail * detail;
               }) /
        (25 * 36);
    // Black bars and clipped highlights say nothing of the noise.
    const Expr counts = select(energy > 1e-3F, 1.0F, 0.0F);
    Func terms("terms");
    terms(x, y) = {counts, counts / sqrt(energy + 0.1F)};

    are_planes({frame});
    apply_schedule(Survey(terms, width, frame.height(), sums));
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::SurveyNoise, kernel)
