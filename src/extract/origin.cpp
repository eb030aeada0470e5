#include "src/extract/origin.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>

#include "src/extract/clips.h"
#include "src/io/fault.h"
#include "src/io/frame_folder.h"

namespace haliflow::extract {
namespace {

namespace fs = std::filesystem;

std::array<std::uint64_t, 3> first_middle_and(std::uint64_t last) {
  return {0, last / 2, last};
}

std::string file_fingerprint(const fs::path& path) {
  const std::uint64_t size = fs::file_size(path);
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  std::string sample(std::min<std::uint64_t>(size, 4096), '\0');
  uLong checksum = 0;
  for (const std::uint64_t offset : first_middle_and(size - sample.size())) {
    file.seekg(static_cast<std::streamoff>(offset)).read(sample.data(), std::ssize(sample));
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(sample.data()), sample.size());
  }
  return std::to_string(size) + " bytes with CRC " + std::to_string(checksum);
}

std::string fingerprint_of(const fs::path& source) {
  try {
    if (!fs::is_directory(source)) {
      return file_fingerprint(source);
    }
    const std::vector<std::string> frames = io::frame_names(source).frames;
    std::string text = std::to_string(frames.size()) + " frames";
    for (const std::uint64_t index : first_middle_and(frames.size() - 1)) {
      text.append(", ").append(file_fingerprint(source / frames[index]));
    }
    return text;
  } catch (const std::runtime_error&) {
    return "";
  }
}

}  // namespace

Origin Origin::of(const fs::path& source) {
  return {io::on_one_line(ending_in_name(source)), fingerprint_of(source)};
}

}  // namespace haliflow::extract
