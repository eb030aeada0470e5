#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/flow_field.h"
#include "src/io/input_file.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

inline constexpr std::string_view kNpySignature = "\x93NUMPY";

inline bool is_npy(std::string_view start) {
  return start.starts_with(kNpySignature);
}

Image read_npy_image(InputFile& file);
Image read_npy_flow(InputFile& file);
/// Its channels keep their order.
void write_npy_image(StagedFile& file, const ImageView& image);
void write_npy_flow(StagedFile& file, const FlowField& flow);

}  // namespace haliflow::io
