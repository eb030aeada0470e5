#pragma once

#include <cstdint>
#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/extract/frame_work.h"
#include "src/extract/settings.h"
#include "src/io/hdf5.h"
#include "src/io/staged_file.h"

namespace haliflow::extract {

/// What one frame adds to a clip's files. Nothing of it is visible yet.
struct Addition {
  std::list<io::StagedFile> files;
  std::vector<std::pair<std::string, Image>> data_sets;
  std::string table_row;
};

/// The output of one clip, under denseflow's names. Failures are FileErrors.
class ClipFiles {
 public:
  /// The HDF5 file and the table lie beside `folder`, and are named after it.
  ClipFiles(std::filesystem::path folder, const Settings& settings);

  /// The files of this type that are there already, which a run would replace or remove.
  std::vector<std::filesystem::path> existing(SaveType type) const;
  /// Needs the clip's lock. Removes the temporaries of killed runs, and starts the files.
  void begin();

  /// Any number of threads may encode at once.
  Addition encode_frame(std::int64_t number, const ImageView& picture) const;
  Addition encode_flow(std::int64_t from_frame, const FlowResult& flow) const;

  /// In the order of the frames, and one at a time.
  void add(Addition& addition);
  /// Completes the files that span the clip, and removes what is left of an earlier, longer one.
  void finish();

  std::int64_t additions() const { return additions_; }

 private:
  /// Such as "flow_x_p2_00003".
  std::string numbered(const std::string& prefix, std::int64_t number) const;
  std::vector<std::filesystem::path> paths_of(std::int64_t number) const;
  /// For the HDF5 file and the table.
  std::filesystem::path path_beside(SaveType type) const;
  std::filesystem::path temporary_beside(SaveType type) const;
  Addition stage(std::int64_t number) const;

  std::filesystem::path folder_;
  const Settings& settings_;
  std::string step_suffix_;
  std::optional<io::StagedFile> table_;
  std::optional<io::StagedFile> archive_;
#ifdef HALIFLOW_WITH_HDF5
  std::optional<io::Hdf5Writer> archive_writer_;
#endif
  std::int64_t additions_ = 0;
};

}  // namespace haliflow::extract
