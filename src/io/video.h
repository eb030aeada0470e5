#pragma once

#include <memory>

#include "src/io/image_sequence.h"
#include "src/io/input_file.h"

namespace haliflow::io {

/// Each coded frame once, whatever its time, as upright 8-bit RGB. `file` must outlive the result.
std::unique_ptr<ImageSequence> open_video(InputFile& file);

}  // namespace haliflow::io
