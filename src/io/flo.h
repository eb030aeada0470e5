#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/flow_field.h"
#include "src/io/input_file.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

inline constexpr std::string_view kFloSignature = "PIEH";

inline bool is_flo(std::string_view start) {
  return start.starts_with(kFloSignature);
}

Image read_flo(InputFile& file);
void write_flo(StagedFile& file, const FlowField& flow);

}  // namespace haliflow::io
