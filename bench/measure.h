#pragma once

#include "bench/cases.h"
#include "bench/inputs.h"
#include "haliflow/device.h"

namespace haliflow::bench {

struct Measurement {
  double milliseconds = 0;
  double workspace_bytes_per_pixel = 0;
};

/// Times a case through the public API, with its images already on the device. Throws if any output
/// is wrong.
Measurement measure(const Case& timed, const ImagePair& pair, const Device& device);

}  // namespace haliflow::bench
