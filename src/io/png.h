#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/input_file.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

inline bool is_png(std::string_view start) {
  return start.starts_with("\x89PNG");
}

Image read_png(InputFile& file);
void write_png(StagedFile& file, const ImageView& image);

}  // namespace haliflow::io
