#include "tests/fuzz/parsers.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <stdexcept>

#include "haliflow/error.h"
#include "haliflow/io.h"
#include "src/extract/clips.h"
#include "src/io/fault.h"
#include "src/io/pixels.h"
#include "src/sample_types.h"

namespace haliflow::fuzz {
namespace {

namespace fs = std::filesystem;

void insist(bool holds, const char* rule) {
  if (!holds) {
    throw std::logic_error(rule);
  }
}

std::string meaning_of(const Image& image) {
  std::vector<float> values;
  with_sample_type(image.type(),
                   [&]<typename T>(T /*type*/) { values.append_range(io::samples_of<T>(image)); });
  return fuzz::meaning_of(image.format(), values);
}

std::string read_and_rewrite(const fs::path& file, Image (&read)(const fs::path&),
                             void (&write)(const fs::path&, const ImageView&),
                             std::initializer_list<const char*> copies) {
  const Image image = read(file);
  insist(fs::file_size(file) > 1U * image.width() * image.height(), "the file holds each pixel");
  std::string meaning = meaning_of(image);
  for (const char* name : copies) {
    const fs::path copy = file.parent_path() / name;
    try {
      write(copy, image);
      insist(meaning_of(read(copy)) == meaning, "a copy means the same");
    } catch (const FileError& error) {
      insist(false, error.what());
    }
    fs::remove(copy);
  }
  return meaning;
}

std::string read_picture(const fs::path& file) {
  return read_and_rewrite(file, read_image, write_image, {"copy.npy"});
}

std::string read_field(const fs::path& file) {
  return read_and_rewrite(file, read_flow, write_flow, {"copy.flo", "copy.npy"});
}

std::string read_array(const fs::path& file) {
  try {
    return read_field(file);
  } catch (const FileError&) {
    return read_picture(file);
  }
}

std::string read_clips(const fs::path& file, bool class_folders) {
  std::string meaning;
  std::set<fs::path> names;
  for (const auto& [source, name] : extract::clips_of(file, class_folders)) {
    const fs::path root = "/root";
    const fs::path folder = (root / name).lexically_normal();
    insist(folder.has_filename() && (folder.parent_path() == root ||
                                     (class_folders && folder.parent_path().parent_path() == root)),
           "a clip's folder is inside the output's");
    insist(names.insert(folder).second, "no two clips share a folder");
    meaning += meaning_of_clip(source, name);
  }
  insist(!meaning.empty(), "a list has a clip");
  return meaning;
}

std::string read_list(const fs::path& file) {
  try {
    read_clips(file, /*class_folders=*/false);
  } catch (const FileError&) {
    // Classes may yet tell the clips apart.
  }
  return read_clips(file, /*class_folders=*/true);
}

constexpr std::array kParsers = {
    Parser{"flo", flo_sample, read_field}, Parser{"pfm", pfm_sample, read_picture},
    Parser{"pgm", pgm_sample, read_picture}, Parser{"npy", npy_sample, read_array},
    Parser{"list", list_sample, read_list}};

}  // namespace

std::span<const Parser> parsers() {
  return kParsers;
}

std::optional<std::string> try_to_read(const Parser& parser, const fs::path& file) {
  try {
    return parser.read(file);
  } catch (const FileError& error) {
    const std::string message = error.what();
    insist(message.starts_with("cannot ") && message == io::on_one_line(message),
           "a refusal is one line");
    return std::nullopt;
  }
}

}  // namespace haliflow::fuzz
