// denseflow's arithmetic, as plain loops over host images.
#pragma once

#include "haliflow/image.h"

namespace haliflow::reference {

/// Bilinear with centres aligned, rounded if `type` is an integer type.
Image resized_frame(const ImageView& frame, int width, int height, SampleType type);
/// One axis of a flow, as the grey levels of a JPEG file.
Image bounded_levels(const ImageView& flow, int axis, double bound);
/// A flow as the RGB of a PNG file.
Image adaptive_colours(const ImageView& flow);

}  // namespace haliflow::reference
