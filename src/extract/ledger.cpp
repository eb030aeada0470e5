#include "src/extract/ledger.h"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <utility>

#include "src/extract/folders.h"
#include "src/io/frame_folder.h"
#include "src/io/staged_file.h"

namespace haliflow::extract {
namespace {

namespace fs = std::filesystem;

std::string options_for(SaveType type, const Settings& settings) {
  std::ostringstream text;
  text << std::setprecision(12) << "--nw " << settings.new_width << " --nh " << settings.new_height
       << " --ns " << settings.new_short;
  if (settings.step == 0) {
    text << " --full-scale " << settings.full_scale;
    return text.str();
  }
  if (type == SaveType::jpg) {
    text << " --bound " << settings.bound;
  }
  text << settings.method;
  return text.str();
}

/// Tells clips of one name apart, cheaply and wherever they are moved. Empty if it cannot be read.
std::string fingerprint(const fs::path& source) {
  try {
    if (!fs::is_directory(source)) {
      return std::to_string(fs::file_size(source)) + " bytes";
    }
    const std::vector<std::string> frames = io::frame_names(source);
    return std::to_string(frames.size()) + " frames, from " + fingerprint(source / frames.front());
  } catch (const std::runtime_error&) {
    return "";
  }
}

void write_text(const fs::path& path, const std::string& text) {
  make_folder(path.parent_path());
  io::StagedFile file(path, io::StagedFile::Resumable{});
  file.write(text.data(), text.size());
  file.commit();
}

}  // namespace

Ledger::Ledger(fs::path root, const Settings& settings)
    : root_(std::move(root)), makes_flow_(settings.step != 0) {
  const auto add = [&](SaveType type) {
    products_.push_back({"step" + std::to_string(settings.step) + "." + to_string(type) + ".txt",
                         options_for(type, settings)});
  };
  add(settings.save_type);
  if (settings.statistics && settings.save_type != SaveType::csv) {
    add(SaveType::csv);
  }
}

Ledger::State Ledger::state_of(const Clip& clip) const {
  if (!is_present(mark_of(clip))) {
    return State::unfinished;
  }
  if (!is_present(records_of(clip))) {
    // denseflow marks only flow.
    return makes_flow_ ? State::unrecorded : State::unfinished;
  }
  const std::string source = fingerprint(clip.source);
  State state = State::finished;
  for (const Product& product : products_) {
    std::ifstream record(records_of(clip) / product.name);
    std::string old_options;
    std::string old_source;
    if (!getline(record, old_options) || !getline(record, old_source)) {
      state = State::unfinished;
    } else if (old_options != product.options || (!source.empty() && old_source != source)) {
      return State::outdated;
    }
  }
  return state;
}

void Ledger::unmark(const Clip& clip) const {
  remove_if_present(mark_of(clip));
  for (const Product& product : products_) {
    remove_if_present(records_of(clip) / product.name);
  }
}

void Ledger::mark(const Clip& clip) const {
  const std::string source = fingerprint(clip.source);
  for (const Product& product : products_) {
    write_text(records_of(clip) / product.name, product.options + '\n' + source + '\n');
  }
  write_text(mark_of(clip), "");
}

}  // namespace haliflow::extract
