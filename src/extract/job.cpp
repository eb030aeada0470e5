#include "src/extract/job.h"

#include <future>
#include <mutex>
#include <utility>

#include "src/extract/folders.h"
#include "src/extract/roster.h"

namespace haliflow::extract {
namespace {

class Crew {
 public:
  Crew(const std::vector<Clip>& clips, const Job& job, Observer& observer)
      : ledger_(job.root, job.settings), roster_(clips, job, ledger_), observer_(observer) {}

  void work(Station& station, int device, int worker) try {
    while (Roster::Entry* entry = roster_.join(device)) {
      using enum ClipRun::Advance;
      for (auto advance = held; advance != ended;) {
        advance = entry->run->advance(station, worker);
        const std::lock_guard lock(mutex_);
        written_ += advance == wrote ? 1 : 0;
        observer_.progressed(written_, roster_.finished_share());
      }
      if (const std::shared_ptr<ClipRun> run = roster_.leave(*entry)) {
        finish(*run);
      }
    }
  } catch (...) {
    roster_.close();
    throw;
  }

 private:
  void finish(ClipRun& run) {
    try {
      // This leaves only a device's own failure to end the job.
      const std::int64_t written =
          io::naming_file("extract", run.clip().source, [&] { return run.finish(); });
      const std::lock_guard lock(mutex_);
      for (const std::filesystem::path& stray : run.strays()) {
        observer_.left_out(run.clip(), stray);
      }
      observer_.finished(run.clip(), written);
    } catch (const FileError& error) {
      const std::lock_guard lock(mutex_);
      observer_.failed(run.clip(), error.what());
    }
  }

  Ledger ledger_;
  Roster roster_;
  /// Guards the members below.
  std::mutex mutex_;
  Observer& observer_;
  std::int64_t written_ = 0;
};

}  // namespace

Runner::Runner(Job job, const std::vector<Device>& devices, int workers_per_device)
    : job_(std::move(job)), workers_per_device_(workers_per_device) {
  job_.settings.validate();
  for (const Device& device : devices) {
    stations_.push_back(std::make_unique<Station>(device, job_.settings));
  }
}

Runner::~Runner() = default;

void Runner::run(const std::vector<Clip>& clips, Observer& observer) {
  make_folder(job_.root);
  Crew crew(clips, job_, observer);
  std::vector<std::future<void>> workers;
  // Devices take turns, so that a few clips spread over all of them.
  for (int worker = 0; worker < workers_per_device_; ++worker) {
    for (int device = 0; const std::unique_ptr<Station>& station : stations_) {
      workers.push_back(
          std::async(std::launch::async, &Crew::work, &crew, std::ref(*station), device++, worker));
    }
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
}

}  // namespace haliflow::extract
