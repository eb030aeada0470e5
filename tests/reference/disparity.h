// The stages before and after belief propagation, in whole numbers.
#pragma once

#include "haliflow/csbp.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

/// From red, green and blue in 0..255.
Plane quantised(const Stack& rgb, bool keeps_colour);
Plane smoothed(const Plane& grey);
Plane census(const Plane& grey);

/// The truncated distance of two features, in eighths of a grey level or in bits.
int feature_distance(const CsbpOptions& options, double first, double second);
int greatest_distance(const CsbpOptions& options);

/// Labels count in sixteenths.
Plane with_fractions(const Plane& labels, const Stack& features, const CsbpOptions& options);
Plane check_failures(const Plane& labels, const Plane& right_labels, int right_level,
                     const CsbpOptions& options);
Plane filled(const Plane& labels, const Plane& failures);
Plane guided_median(const Plane& labels, const Plane& failures, const Plane& grey, int spacing);

}  // namespace haliflow::reference
