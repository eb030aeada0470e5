#pragma once

#include <memory>
#include <string_view>

#include "haliflow/image.h"
#include "src/io/image_sequence.h"
#include "src/io/input_file.h"

namespace haliflow::io {

/// Either byte order, then the version: '*' is 42, and '+' is BigTIFF's 43.
inline bool is_tiff(std::string_view start) {
  using namespace std::string_view_literals;
  return start.starts_with("II*\0"sv) || start.starts_with("MM\0*"sv) ||
         start.starts_with("II+\0"sv) || start.starts_with("MM\0+"sv);
}

Image read_tiff(InputFile& file);
/// `file` must outlive the result.
std::unique_ptr<ImageSequence> open_tiff_pages(InputFile& file);

}  // namespace haliflow::io
