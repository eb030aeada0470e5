// Which files of a folder are frames, and their order.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace haliflow::io {

/// A frame's number in a name: at least five digits.
std::string frame_number(std::int64_t index);

/// Whether it has an image's extension, and is not hidden.
bool is_named_as_image(const std::filesystem::path& file);

/// Whether it is named as `haliflow extract` names flow, as in flow_x_p2_00000.jpg.
bool is_named_as_flow(const std::filesystem::path& file);

struct FrameNames {
  std::vector<std::string> frames;
  /// Images without a number among frames that have one, such as cover.jpg.
  std::vector<std::string> strays;
};

/// The images that are not hidden, with numbers in their names ordered by value. Extracted flow is
/// left out if it lies among other images. Throws a Fault if there are none, or two share a stem.
FrameNames frame_names(const std::filesystem::path& folder);

}  // namespace haliflow::io
