#include "tools/command/extract_request.h"

#include <malloc.h>

#include <algorithm>

#include "tools/command/extract_report.h"

namespace haliflow::command {
namespace {

struct Resources {
  std::vector<Device> devices;
  int workers_per_device = 0;
};

/// `auto` and `cuda` take every GPU.
Resources chosen_resources(const ExtractRequest& request, int cores) {
  constexpr int kMostWorkers = 32;
  const Device named = Device::named(request.device, request.threads);
  if (named.location().is_host()) {
    if (request.threads == 0) {
      return {{Device::cpu(cores)}, std::min(cores, kMostWorkers)};
    }
    // The workers compute too, so they and the device's own threads share the limit.
    const int workers = std::clamp(request.threads / 2, 1, kMostWorkers);
    return {{Device::cpu(request.threads - workers + 1)}, workers};
  }
  std::vector<Device> gpus =
      request.device.starts_with("cuda:") ? std::vector{named} : Device::all();
  std::erase_if(gpus, [](const Device& device) { return device.location().is_host(); });
  // A worker sleeps while a GPU solves its pair, so a core serves two.
  const int workers = request.threads > 0 ? request.threads : 2 * cores;
  return {gpus, std::clamp<int>(workers / std::ssize(gpus), 1, kMostWorkers)};
}

/// By default, glibc's limits rise with use until each thread keeps the largest frames it has seen.
void return_large_frames_to_the_system() {
  constexpr int kLargeBytes = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargeBytes);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargeBytes);
}

}  // namespace

void run_extract(const ExtractRequest& request,
                 const std::function<void(const std::vector<extract::Clip>&, extract::Observer&)>&
                     extract_clips) {
  // The whole list is checked, since clips of two shards could collide too.
  const std::vector<extract::Clip> listed = extract::clips_of(request.input, request.class_folders);
  std::vector<extract::Clip> clips;
  for (std::size_t i = request.shard.index; i < listed.size(); i += request.shard.count) {
    clips.push_back(listed[i]);
  }
  ExtractReport report(request.job.settings, request.verbose);
  if (request.resumes) {
    report.skip_finished(request.job, clips);
  }
  extract_clips(clips, report);
  report.conclude();
}

std::unique_ptr<extract::Runner> make_runner(const ExtractRequest& request, int cores) {
  return_large_frames_to_the_system();
  const Resources resources = chosen_resources(request, cores);
  return std::make_unique<extract::Runner>(request.job, resources.devices,
                                           resources.workers_per_device);
}

}  // namespace haliflow::command
