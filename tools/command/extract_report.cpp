#include "tools/command/extract_report.h"

#include <algorithm>
#include <format>
#include <iostream>
#include <map>

#include "src/extract/ledger.h"
#include "src/io/fault.h"

namespace haliflow::command {

ExtractReport::ExtractReport(const extract::Settings& settings, bool verbose)
    : units_(settings.step == 0 ? "frames" : "pairs"), verbose_(verbose), progress_(units_) {}

void ExtractReport::skip_finished(const extract::Job& job, std::vector<extract::Clip>& clips) {
  using State = extract::Ledger::State;
  const extract::Ledger ledger(job.root, job.settings);
  std::map<State, std::size_t> counts;
  skipped_ = std::erase_if(clips, [&](const extract::Clip& clip) {
    const State state = ledger.state_of(clip);
    ++counts[state];
    const bool skips = state == State::finished || state == State::unrecorded;
    if (skips) {
      note("skip", clip, "it is marked done");
    }
    return skips;
  });
  if (counts[State::outdated] > 0) {
    std::cerr << "haliflow: clips to redo, as their options or their source changed: "
              << counts[State::outdated] << '\n';
  }
  if (counts[State::unrecorded] > 0) {
    std::cerr << "haliflow: clips skipped, as another program marked them done with unknown "
                 "options (-f redoes them): "
              << counts[State::unrecorded] << '\n';
  }
}

void ExtractReport::progressed(std::int64_t written, double share) {
  written_ = written;
  progress_.show(written, share);
}

void ExtractReport::finished(const extract::Clip& clip, std::int64_t written) {
  ++finished_;
  note("done", clip, std::to_string(written) + ' ' + units_);
}

void ExtractReport::left_out(const extract::Clip& clip, const std::filesystem::path& stray) {
  note("stray", clip, strays_.emplace_back(io::on_one_line(stray)));
}

void ExtractReport::failed(const extract::Clip& clip, const std::string& cause) {
  failures_.push_back(cause);
  note("failed", clip, cause);
}

void ExtractReport::note(const std::string& verb, const extract::Clip& clip,
                         const std::string& detail) {
  if (verbose_) {
    progress_.clear();
    std::cout << verb << ' ' << io::on_one_line(clip.name) << ": " << detail << std::endl;
  }
}

void ExtractReport::conclude() {
  progress_.clear();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  std::cout << std::format("clips: {} done, {} skipped, {} failed; {}, in {:.1f} s", finished_,
                           skipped_, failures_.size(),
                           progress_line(units_, written_, std::nullopt, elapsed.count()),
                           elapsed.count())
            << std::endl;
  if (!strays_.empty()) {
    std::cerr << "haliflow: images left out for having no number, such as '"
              << std::ranges::min(strays_) << "' (-v lists them): " << strays_.size() << '\n';
  }
  if (failures_.size() == 1) {
    throw FileError(failures_.front());
  }
  std::ranges::sort(failures_);
  for (const std::string& failure : failures_) {
    std::cerr << "haliflow: " << failure << '\n';
  }
  if (!failures_.empty()) {
    throw FileError(std::to_string(failures_.size()) + " clips failed");
  }
}

}  // namespace haliflow::command
