#pragma once

#include <span>

#include "haliflow/image.h"

namespace haliflow {

/// Throws InvalidArgument unless each output is apart from all of the other images, or is the one
/// with its own number.
void check_batches_apart(std::span<const MutableImageView> outputs,
                         std::span<const MutableImageView> others);

}  // namespace haliflow
