#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/input_file.h"

namespace haliflow::io {

/// PGM and PPM, as text (P2, P3) or binary (P5, P6).
inline bool is_pnm(std::string_view start) {
  return start.starts_with("P2") || start.starts_with("P3") || start.starts_with("P5") ||
         start.starts_with("P6");
}

inline bool is_pfm(std::string_view start) {
  return start.starts_with("Pf") || start.starts_with("PF");
}

Image read_pnm(InputFile& file);
Image read_pfm(InputFile& file);

}  // namespace haliflow::io
