#include "generators/superres/trust.h"
#include "schedules/kernel.h"
#include "schedules/superres/survey.h"

namespace haliflow::superres {

/// Counts the points with detail, and sums their trust. Flat places match across a cut too.
class SurveyTrust : public Kernel<SurveyTrust> {
 public:
  Input<Buffer<float, 3>> track{"track"};
  Input<Buffer<float, 3>> differences{"differences"};
  Input<Buffer<float, 3>> base{"base"};
  Input<int> width{"width"};
  Input<Buffer<int32_t, 1>> noise_sums{"noise_sums"};
  Output<Buffer<int32_t, 1>> sums{"sums"};

  void generate() {
    const Trust trust(track, differences, base, width, noise_level(noise_sums));
    const Expr has_detail = select(trust.variance > 25, 1.0F, 0.0F);
    Func terms("terms");
    terms(x, y) = {has_detail, has_detail * trust.weight};

    are_planes({track, differences, base});
    is_survey_result(noise_sums);
    apply_schedule(Survey(terms, min(width, base.width()), base.height(), sums));
  }
};

}  // namespace haliflow::superres

HALIDE_REGISTER_GENERATOR(haliflow::superres::SurveyTrust, kernel)
