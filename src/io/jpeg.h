#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/input_file.h"

namespace haliflow::io {

inline bool is_jpeg(std::string_view start) {
  return start.starts_with("\xFF\xD8\xFF");
}

Image read_jpeg(InputFile& file);

}  // namespace haliflow::io
