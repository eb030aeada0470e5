// From the caller's real numbers to parameters with which a kernel's arithmetic is exact.
#pragma once

#include "src/array/launcher.h"

namespace haliflow::array {

/// The narrowest type that holds every value of both.
SampleType holding(SampleType a, SampleType b);

/// Throws InvalidArgument unless the scalar has one value, or one for each channel.
void check_scalar(const Scalar& scalar, const ImageView& image);

/// For `offset`, `scale` or `clamp` on samples of `type`, with the scalar times `sign`.
MapArguments scalar_arguments(Operation operation, const Scalar& scalar, SampleType type, int flags,
                              double sign = 1);

struct Bound {
  Scalar value;
  bool is_excluded = false;
};

/// For `inside` and `in_range`: the least and the greatest sample of `type` within the bounds.
MapArguments range_arguments(const Bound& least, const Bound& most, SampleType type);

}  // namespace haliflow::array
