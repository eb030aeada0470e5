#pragma once

#include <filesystem>
#include <utility>

#include "src/extract/clips.h"
#include "src/extract/origin.h"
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

  Ledger(std::filesystem::path root, const Settings& settings)
      : root_(std::move(root)), settings_(settings) {}

  State state_of(const Clip& clip) const;

  // These need the clip's lock.
  /// Whether the clip's files of this type are an earlier result that `origin` may replace.
  bool may_replace(const Clip& clip, SaveType type, const Origin& origin) const;
  /// Records whose files these are, and that they are unfinished. Call it before any changes.
  void begin(const Clip& clip, const Origin& origin) const;
  void mark(const Clip& clip) const;

 private:
  std::filesystem::path mark_of(const Clip& clip) const { return root_ / kMarksFolder / clip.name; }
  std::filesystem::path records_of(const Clip& clip) const {
    return root_ / kRecordsFolder / clip.name;
  }
  std::filesystem::path record_of(const Clip& clip, SaveType type) const;
  bool has_foreign_mark(const Clip& clip) const;

  std::filesystem::path root_;
  const Settings& settings_;
};

}  // namespace haliflow::extract
