#include "src/stereo/refinement.h"

#include "kernels/stereo_cross_check.h"
#include "kernels/stereo_fill.h"
#include "kernels/stereo_fit_census.h"
#include "kernels/stereo_fit_colour.h"
#include "kernels/stereo_guided_median.h"
#include "kernels/stereo_pool_fits.h"

namespace haliflow::stereo {

void Refinement::find_fractions(const IntPlanes& labels, const IntPlanes& features,
                                const IntPlanes& fits, const IntPlanes& refined) const {
  queue.launch(
      options.cost == MatchCost::census ? kernels::stereo_fit_census : kernels::stereo_fit_colour,
      labels, features.slice(0), features.slice(1), labels.size.width, options.min_disparity,
      max_distance(options), fits);
  queue.launch(kernels::stereo_pool_fits, labels, fits, labels.size.width, options.disparities,
               refined);
}

void Refinement::cross_check(const IntPlanes& labels, const IntPlanes& right_labels, int level,
                             const IntPlanes& failures) const {
  queue.launch(kernels::stereo_cross_check, labels, right_labels, level, labels.size.width,
               options.min_disparity, options.disparities, failures);
}

void Refinement::fill(const IntPlanes& labels, const IntPlanes& failures,
                      const IntPlanes& filled) const {
  queue.launch(kernels::stereo_fill, labels, failures, labels.size.width, filled);
}

void Refinement::take_median(const IntPlanes& labels, const IntPlanes& failures,
                             const IntPlanes& grey, const IntPlanes& filtered) const {
  queue.launch(kernels::stereo_guided_median, labels, failures, grey, labels.size.width,
               options.median_spacing, filtered);
}

}  // namespace haliflow::stereo
