#include "src/io/frame_folder.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <regex>
#include <string_view>
#include <tuple>
#include <utility>

#include "src/io/extension.h"
#include "src/io/fault.h"

namespace haliflow::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDigits = "0123456789";

/// Text that sorts as people expect: in lower case, with each number's length before its digits.
std::string natural_key(const std::string& stem) {
  std::string key;
  for (std::size_t at = 0; at < stem.size();) {
    const std::size_t end = std::min(stem.find_first_not_of(kDigits, at), stem.size());
    if (end == at) {
      key += lower_case(stem[at++]);
      continue;
    }
    const std::size_t start = std::min(stem.find_first_not_of('0', at), end);
    key += {'0', static_cast<char>(end - start)};
    key.append(stem, start, end - start);
    at = end;
  }
  return key;
}

FrameNames without_strays(std::vector<std::string> files) {
  // No image's extension has a digit.
  const auto is_numbered = [](const std::string& file) {
    return file.find_first_of(kDigits) != std::string::npos;
  };
  const std::size_t numbered = std::ranges::count_if(files, is_numbered);
  if (numbered < 2 || numbered < files.size() - numbered) {
    return {std::move(files), {}};
  }
  const auto is_frame = [&](const std::string& file) {
    // A series may start without a number: "shot.png", "shot (2).png".
    return is_numbered(file) ||
           std::ranges::any_of(files,
                               [&, stem = fs::path(file).stem().string()](const auto& other) {
                                 return other.starts_with(stem) && is_numbered(other);
                               });
  };
  FrameNames names;
  std::ranges::partition_copy(files, std::back_inserter(names.frames),
                              std::back_inserter(names.strays), is_frame);
  return names;
}

}  // namespace

std::string frame_number(std::int64_t index) {
  constexpr std::size_t kWidth = 5;
  const std::string digits = std::to_string(index);
  return std::string(kWidth - std::min(kWidth, digits.size()), '0') + digits;
}

bool is_named_as_image(const fs::path& file) {
  constexpr std::array<std::string_view, 11> kExtensions = {
      ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".pnm", ".pfm", ".npy"};
  return !file.filename().string().starts_with('.') &&
         std::ranges::contains(kExtensions, lower_case_extension(file));
}

bool is_named_as_flow(const fs::path& file) {
  // Never destroyed, since other threads and static objects may read folders while the process
  // exits.
  static const auto& pattern = *new std::regex(R"(flow(_[xy])?(_[pm]\d+)?_\d{5,})");
  return std::regex_match(file.stem().string(), pattern);
}

FrameNames frame_names(const fs::path& folder) {
  // The key, the stem and the extension.
  std::vector<std::tuple<std::string, std::string, std::string>> names;
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      // A broken link stays, since leaving it out would hide a gap.
      if (std::error_code broken; is_named_as_image(entry) && !entry.is_directory(broken)) {
        const std::string stem = entry.path().stem();
        names.emplace_back(natural_key(stem), stem, entry.path().extension());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Fault(error.code().message());
  }
  std::ranges::sort(names);

  std::vector<std::string> files;
  files.reserve(names.size());
  for (const auto& [key, stem, extension] : names) {
    files.push_back(stem + extension);
  }
  if (files.empty()) {
    throw Fault("the folder has no frames: no PNG, JPEG, TIFF, BMP, PGM, PPM, PFM or .npy files");
  }
  if (!std::ranges::all_of(files, is_named_as_flow)) {
    std::erase_if(files, is_named_as_flow);
  }
  FrameNames result = without_strays(std::move(files));
  const auto stem_of = [](const fs::path& file) { return file.stem(); };
  if (const auto twin = std::ranges::adjacent_find(result.frames, {}, stem_of);
      twin != result.frames.end()) {
    throw Fault("it holds one frame twice, as " + twin[0] + " and " + twin[1]);
  }
  return result;
}

}  // namespace haliflow::io
