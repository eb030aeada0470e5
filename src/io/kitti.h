#pragma once

#include "haliflow/image.h"
#include "src/io/flow_field.h"
#include "src/io/input_file.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

Image read_kitti(InputFile& file);
void write_kitti(StagedFile& file, const FlowField& flow);

}  // namespace haliflow::io
