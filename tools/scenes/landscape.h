// A colour scene for people to look at: an airship, two balloons and a windmill before hills.
#pragma once

#include "haliflow/image.h"

namespace haliflow::scenes {

enum class Eye { left, right };

/// 640x360, as 8-bit RGB. Things move by up to 8 pixels in a unit of time, and their disparities
/// are under 48.
Image landscape(double time, Eye eye);

/// Exact, from time 0 to time 1.
Image landscape_flow();

}  // namespace haliflow::scenes
