#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/extract/clips.h"
#include "src/extract/settings.h"

namespace haliflow::extract {

/// Which clips of an output root are finished. denseflow's mark is an empty file, so a record of
/// the options and the source stands beside it, for each step and save type. Throws FileError.
class Ledger {
 public:
  enum class State {
    unfinished,
    finished,
    /// Finished with other options, or from another source.
    outdated,
    /// Marked by another program, which left no record.
    unrecorded,
  };

  Ledger(std::filesystem::path root, const Settings& settings);

  State state_of(const Clip& clip) const;
  /// Call it before any of the clip's files changes.
  void unmark(const Clip& clip) const;
  void mark(const Clip& clip) const;

 private:
  /// One set of files that the settings write, and the options that affect it.
  struct Product {
    std::string name;
    std::string options;
  };

  std::filesystem::path mark_of(const Clip& clip) const { return root_ / kMarksFolder / clip.name; }
  std::filesystem::path records_of(const Clip& clip) const {
    return root_ / kRecordsFolder / clip.name;
  }

  std::filesystem::path root_;
  bool makes_flow_;
  std::vector<Product> products_;
};

}  // namespace haliflow::extract
