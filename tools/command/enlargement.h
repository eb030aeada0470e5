#pragma once

#include "haliflow/btvl1.h"
#include "haliflow/frames.h"
#include "tools/command/result_files.h"

namespace haliflow::command {

/// Takes frames through the solver to their files. A bad frame is a FileError, once those before it
/// have their results.
void enlarge_frames(FrameReader& reader, BtvL1& solver, ResultFiles& files);

}  // namespace haliflow::command
