#include "src/extract/clip_files.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "src/extract/folders.h"
#include "src/io/frame_folder.h"
#include "src/io/jpeg.h"
#include "src/io/writers.h"
#include "src/views.h"

namespace haliflow::extract {
namespace {

namespace fs = std::filesystem;
using io::StagedFile;

/// Of the temporaries of numbered files.
constexpr const char* kTemporaryPrefix = ".haliflow-numbered-";

bool lies_beside(SaveType type) {
  return type == SaveType::h5 || type == SaveType::csv;
}

std::string suffix_for(int step) {
  return step == 0 || step == 1
             ? ""
             : std::string(step > 0 ? "_p" : "_m").append(std::to_string(std::abs(step)));
}

ImageView axis_of(const ImageView& flow, int axis) {
  return {flow.address(0, 0, axis), {flow.width(), flow.height(), flow.type()}, flow.strides()};
}

// Settings::validate refuses JPEG in a build without it.
void save_jpeg([[maybe_unused]] StagedFile& file, [[maybe_unused]] const ImageView& image) {
#ifdef HALIFLOW_WITH_JPEG
  constexpr int kQuality = 95;
  io::naming_file("write", file.path(), [&] { io::write_jpeg(file, image, kQuality); });
  file.close();
#endif
}

}  // namespace

ClipFiles::ClipFiles(fs::path folder, const Settings& settings)
    : folder_(std::move(folder)), settings_(settings), step_suffix_(suffix_for(settings.step)) {}

std::vector<fs::path> ClipFiles::existing(SaveType type) const {
  if (lies_beside(type)) {
    return is_present(path_beside(type)) ? std::vector{path_beside(type)} : std::vector<fs::path>{};
  }
  std::vector<fs::path> files = entries_of(folder_);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string stem = file.stem();
    std::int64_t number = 0;
    std::from_chars(&stem[stem.rfind('_') + 1], stem.data() + stem.size(), number);
    return !std::ranges::contains(paths_of(number), file);
  });
  std::ranges::sort(files);
  return files;
}

void ClipFiles::begin() {
  make_folder(settings_.save_type == SaveType::csv ? folder_.parent_path() : folder_);
  for (const fs::path& file : entries_of(folder_)) {
    if (file.filename().native().starts_with(kTemporaryPrefix)) {
      remove_if_present(file);
    }
  }
  remove_if_present(temporary_beside(SaveType::csv));
  remove_if_present(temporary_beside(SaveType::h5));

  const auto start = [&](std::optional<StagedFile>& file, SaveType type) -> StagedFile& {
    return file.emplace(path_beside(type), StagedFile::Resumable{temporary_beside(type)});
  };
  if (settings_.writes_statistics()) {
    start(table_, SaveType::csv).write(kMotionHeader.data(), kMotionHeader.size());
  }
#ifdef HALIFLOW_WITH_HDF5
  if (settings_.save_type == SaveType::h5) {
    archive_writer_.emplace(start(archive_, SaveType::h5));
  }
#endif
}

fs::path ClipFiles::path_beside(SaveType type) const {
  return folder_.native() + step_suffix_ + '.' + to_string(type);
}

fs::path ClipFiles::temporary_beside(SaveType type) const {
  // The same for every step, so that any later run finds it without listing the output root.
  return folder_.parent_path() / (".haliflow-" + std::to_string(hash_value(folder_.filename())) +
                                  '.' + to_string(type) + ".tmp");
}

std::string ClipFiles::numbered(const std::string& prefix, std::int64_t number) const {
  return prefix + step_suffix_ + '_' + io::frame_number(number);
}

std::vector<fs::path> ClipFiles::paths_of(std::int64_t number) const {
  const SaveType type = settings_.save_type;
  const auto path = [&](const char* prefix) {
    return folder_ / (numbered(prefix, number) + '.' + to_string(type));
  };
  if (lies_beside(type)) {
    return {};
  }
  if (settings_.step == 0) {
    return {path("img")};
  }
  return type == SaveType::jpg ? std::vector{path("flow_x"), path("flow_y")}
                               : std::vector{path("flow")};
}

Addition ClipFiles::stage(std::int64_t number) const {
  Addition addition;
  for (const fs::path& path : paths_of(number)) {
    addition.files.emplace_back(
        path,
        StagedFile::Resumable{folder_ / (kTemporaryPrefix + path.filename().native() + ".tmp")});
  }
  return addition;
}

Addition ClipFiles::encode_frame(std::int64_t number, const ImageView& picture) const {
  Addition addition = stage(number);
  save_jpeg(addition.files.front(), Image(rgb_view(picture), Location::host()));
  return addition;
}

Addition ClipFiles::encode_flow(std::int64_t from_frame, const FlowResult& flow) const {
  Addition addition = stage(from_frame);
  switch (settings_.save_type) {
    case SaveType::jpg:
      save_jpeg(addition.files.front(), axis_of(*flow.pixels, 0));
      save_jpeg(addition.files.back(), axis_of(*flow.pixels, 1));
      break;
    case SaveType::png:
      io::write_image(addition.files.front(), *flow.pixels);
      break;
    case SaveType::flo:
    case SaveType::npy:
      io::write_flow(addition.files.front(), *flow.pixels);
      break;
    case SaveType::h5:
      for (const int axis : {0, 1}) {
        addition.data_sets.emplace_back(numbered(axis == 0 ? "flow_x" : "flow_y", from_frame),
                                        Image(axis_of(*flow.pixels, axis), Location::host()));
      }
      break;
    case SaveType::csv:
      break;
  }
  if (table_) {
    addition.table_row =
        motion_row(from_frame, from_frame + settings_.step, flow.statistics, flow.pixel_count);
  }
  return addition;
}

void ClipFiles::add(Addition& addition) {
  for (StagedFile& file : addition.files) {
    file.commit();
  }
#ifdef HALIFLOW_WITH_HDF5
  for (const auto& [name, plane] : addition.data_sets) {
    archive_writer_->add(name, plane);
  }
#endif
  if (table_) {
    table_->write(addition.table_row.data(), addition.table_row.size());
  }
  ++additions_;
}

void ClipFiles::finish() {
#ifdef HALIFLOW_WITH_HDF5
  if (archive_) {
    archive_writer_->close();
    archive_->commit();
  }
#endif
  if (table_) {
    table_->commit();
  }
  const std::int64_t first_stale = additions_ + std::max(0, -settings_.step);
  std::int64_t end = first_stale;
  while (std::ranges::any_of(paths_of(end), is_present)) {
    ++end;
  }
  // From the last down, so that a kill leaves no gap for the next run to stop at.
  while (end-- > first_stale) {
    std::ranges::for_each(paths_of(end), remove_if_present);
  }
}

}  // namespace haliflow::extract
