#include "src/extract/ledger.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "src/extract/folders.h"
#include "src/io/staged_file.h"

namespace haliflow::extract {
namespace {

namespace fs = std::filesystem;

/// A seal is an empty file beside a record, which says that its files are finished.
constexpr const char* kSealExtension = ".done";
/// Says that the mark is another program's, once records of frames have joined it.
constexpr const char* kForeignMarkNote = "foreign-mark";

std::string options_for(SaveType type, const Settings& settings) {
  const std::string size = std::format("--nw {} --nh {} --ns {}", settings.new_width,
                                       settings.new_height, settings.new_short);
  if (settings.step == 0) {
    return std::format("{} --full-scale {:.12g}", size, settings.full_scale);
  }
  return size + (type == SaveType::jpg ? std::format(" --bound {:.12g}", settings.bound) : "") +
         settings.method;
}

void write_text(const fs::path& path, const std::string& text, const fs::path& records) {
  make_folder(path.parent_path());
  io::StagedFile file(path, {records / "record.tmp"});
  file.write(text.data(), text.size());
  file.commit();
}

/// Of one step and save type.
struct Record {
  std::string options;
  Origin origin;
};

std::optional<Record> read_record(const fs::path& path) {
  std::ifstream file(path);
  Record record;
  for (std::string* line : {&record.options, &record.origin.fingerprint, &record.origin.place}) {
    getline(file, *line);
  }
  return file ? std::optional(record) : std::nullopt;
}

void write_record(const fs::path& path, const Record& record) {
  write_text(path,
             record.options + '\n' + record.origin.fingerprint + '\n' + record.origin.place + '\n',
             path.parent_path());
}

fs::path seal_of(fs::path record) {
  return record.replace_extension(kSealExtension);
}

std::vector<fs::path> seals_in(const fs::path& records) {
  std::vector<fs::path> files = entries_of(records);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != kSealExtension; });
  return files;
}

}  // namespace

fs::path Ledger::record_of(const Clip& clip, SaveType type) const {
  return records_of(clip) /
         ("step" + std::to_string(settings_.step) + "." + to_string(type) + ".txt");
}

bool Ledger::has_foreign_mark(const Clip& clip) const {
  return is_present(mark_of(clip)) &&
         (is_present(records_of(clip) / kForeignMarkNote) || seals_in(records_of(clip)).empty());
}

Ledger::State Ledger::state_of(const Clip& clip) const {
  if (!is_present(mark_of(clip))) {
    return State::unfinished;
  }
  // denseflow marks only flow.
  if (settings_.step != 0 && has_foreign_mark(clip)) {
    return State::unrecorded;
  }
  const std::string fingerprint = Origin::of(clip.source).fingerprint;
  State state = State::finished;
  for (const SaveType type : settings_.written_types()) {
    const std::optional<Record> record = read_record(record_of(clip, type));
    if (!record || !is_present(seal_of(record_of(clip, type)))) {
      state = State::unfinished;
    } else if (record->options != options_for(type, settings_) ||
               (!fingerprint.empty() && record->origin.fingerprint != fingerprint)) {
      return State::outdated;
    }
  }
  return state;
}

bool Ledger::may_replace(const Clip& clip, SaveType type, const Origin& origin) const {
  if (const std::optional<Record> record = read_record(record_of(clip, type))) {
    return origin.continues(record->origin);
  }
  // denseflow keeps no records, but its flow is known by the files' names or by its mark.
  return settings_.step != 0 && (type == SaveType::jpg || type == SaveType::png ||
                                 (type == SaveType::h5 && has_foreign_mark(clip)));
}

void Ledger::begin(const Clip& clip, const Origin& origin) const {
  const fs::path records = records_of(clip);
  if (!is_present(mark_of(clip))) {
    // They lapsed with the mark, and the next mark must not vouch for them.
    std::ranges::for_each(seals_in(records), remove_if_present);
  }
  if (settings_.step == 0 && has_foreign_mark(clip)) {
    write_text(records / kForeignMarkNote, "", records);
  } else {
    remove_if_present(mark_of(clip));
    remove_if_present(records / kForeignMarkNote);
  }
  for (const SaveType type : settings_.written_types()) {
    remove_if_present(seal_of(record_of(clip, type)));
    write_record(record_of(clip, type), {options_for(type, settings_), origin});
  }
}

void Ledger::mark(const Clip& clip) const {
  for (const SaveType type : settings_.written_types()) {
    write_text(seal_of(record_of(clip, type)), "", records_of(clip));
  }
  write_text(mark_of(clip), "", records_of(clip));
}

}  // namespace haliflow::extract
