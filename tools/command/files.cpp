#include "tools/command/files.h"

#include <CLI/Error.hpp>
#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

#include "haliflow/error.h"
#include "src/io/writers.h"

namespace haliflow::command {

Image of_same_size(const Image& image, const Path& path, const Image& like, const Path& like_path) {
  const auto size = [](const Image& any) {
    return std::to_string(any.width()) + "x" + std::to_string(any.height());
  };
  if (size(image) != size(like)) {
    throw FileError(path + " is " + size(image) + ", but " + like_path + " is " + size(like));
  }
  return image;
}

void print_line(const std::string& line) {
  if (!(std::cout << line << std::endl)) {
    throw FileError("cannot write to standard output");
  }
}

io::StagedFile* Outputs::add(const OptionalPath& path, Content content,
                             const std::vector<OptionalPath>& spared) {
  if (!path) {
    return nullptr;
  }
  try {
    constexpr std::array kChecks = {io::check_flow_extension, io::check_image_extension,
                                    io::check_map_extension, io::check_cloud_extension};
    kChecks.at(static_cast<std::size_t>(content))(*path);
  } catch (const FileError& error) {
    throw CLI::ValidationError(error.what());
  }
  for (const OptionalPath& input : spared) {
    std::error_code missing;
    if (input && std::filesystem::equivalent(*input, *path, missing)) {
      throw CLI::ValidationError(*path + " is an input, and would be overwritten");
    }
  }
  io::StagedFile& file = files_.emplace_back(*path);
  if (std::ranges::count(files_, file.target(), &io::StagedFile::target) > 1) {
    throw CLI::ValidationError("two outputs both name " + *path);
  }
  return &file;
}

void Outputs::commit() {
  for (io::StagedFile& file : files_) {
    file.commit();
  }
}

}  // namespace haliflow::command
