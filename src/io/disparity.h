// Maps of one float for each pixel, such as disparity and depth. Unknown is NaN in memory.
#pragma once

#include <string_view>

#include "haliflow/image.h"
#include "src/io/staged_file.h"

namespace haliflow::io {

/// A copy on the host. Throws InvalidArgument, calling the view `name`, unless it is f32 grey.
Image host_map(const ImageView& map, std::string_view name);
/// A float copy, on the host, of an image that must have the size of `like`.
Image host_floats(const ImageView& image, std::string_view name, const ImageView& like);

/// The greatest finite sample of such a copy, but for alpha; at least 0.
float brightest_colour(const Image& floats);

/// See `read_disparity`.
Image decode_disparity(const Image& stored, double scale);

/// With the depths that KITTI PNG cannot hold as unknown, unless they are the most: then the unit
/// is too small, and writing fails.
Image without_far_depths(const ImageView& depth);

void write_pfm(StagedFile& file, const ImageView& map);
void write_kitti_map(StagedFile& file, const ImageView& map);

}  // namespace haliflow::io
