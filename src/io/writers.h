#pragma once

#include <filesystem>

#include "haliflow/image.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

/// Throw FileError unless the extension, in any letter case, names a format for that content.
void check_flow_extension(const std::filesystem::path& path);
void check_image_extension(const std::filesystem::path& path);
void check_map_extension(const std::filesystem::path& path);
void check_cloud_extension(const std::filesystem::path& path);

/// Write and close `file`, so that only its `commit` is left. Throw FileError.
void write_flow(StagedFile& file, const ImageView& flow);
void write_image(StagedFile& file, const ImageView& image);
void write_map(StagedFile& file, const ImageView& map);
void write_depth(StagedFile& file, const ImageView& depth);

}  // namespace haliflow::io
