#include "src/extract/clip_files.h"

#include <algorithm>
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
    : folder_(std::move(folder)), settings_(settings), step_suffix_(suffix_for(settings.step)) {
  make_folder(settings.save_type == SaveType::csv ? folder_.parent_path() : folder_);
  const std::string beside = folder_.native() + step_suffix_;
  if (settings.writes_statistics()) {
    table_.emplace(beside + ".csv", StagedFile::Resumable{});
    table_->write(kMotionHeader.data(), kMotionHeader.size());
  }
#ifdef HALIFLOW_WITH_HDF5
  if (settings.save_type == SaveType::h5) {
    archive_writer_.emplace(archive_.emplace(beside + ".h5", StagedFile::Resumable{}));
  }
#endif
}

std::string ClipFiles::numbered(const std::string& prefix, std::int64_t number) const {
  return prefix + step_suffix_ + '_' + io::frame_number(number);
}

std::vector<fs::path> ClipFiles::paths_of(std::int64_t number) const {
  const SaveType type = settings_.save_type;
  const auto path = [&](const char* prefix) {
    return folder_ / (numbered(prefix, number) + '.' + to_string(type));
  };
  if (type == SaveType::h5 || type == SaveType::csv) {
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
    addition.files.emplace_back(path, StagedFile::Resumable{});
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
