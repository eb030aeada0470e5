#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/input_file.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

inline bool is_jpeg(std::string_view start) {
  return start.starts_with("\xFF\xD8\xFF");
}

Image read_jpeg(InputFile& file);
/// From 8-bit grey or RGB on the host, whose pixels lie side by side.
void write_jpeg(StagedFile& file, const ImageView& image, int quality);

}  // namespace haliflow::io
