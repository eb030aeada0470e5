#include "bench/kernel_profile.h"

#include <dlfcn.h>

#include <chrono>
#include <map>
#include <tuple>

#include "bench/timing.h"
#include "bench/workload.h"
#include "runtime/launch_watcher.h"

namespace haliflow::bench {
namespace {

using runtime::KernelHost;

class CpuWatcher final : public runtime::LaunchWatcher {
 public:
  KernelHost* begin(const char* kernel, std::size_t buffer_bytes, KernelHost& host) override {
    running_ = &totals_[kernel];
    ++running_->launches;
    running_->buffer_bytes += static_cast<double>(buffer_bytes);
    began_ = Clock::now();
    return &host;
  }
  void end() override { running_->milliseconds += milliseconds_since(began_); }

  /// The means of many calls.
  std::vector<KernelGroup> profile(Workload& workload) {
    constexpr int kBudgetMilliseconds = 100;
    totals_.clear();
    int calls = 0;
    repeat_for(kBudgetMilliseconds, [&] {
      workload.enqueue(0);
      return ++calls;
    });
    std::vector<KernelGroup> groups;
    for (const auto& [kernel, total] : totals_) {
      groups.push_back({kernel, "", total.launches / calls, total.milliseconds / calls,
                        total.buffer_bytes / calls});
    }
    return groups;
  }

 private:
  std::map<std::string, KernelGroup> totals_;
  KernelGroup* running_ = nullptr;
  Clock::time_point began_;
};

/// It stands between the kernels and their queue, to see each launch on the GPU.
class GpuWatcher final : public runtime::LaunchWatcher, private KernelHost {
 public:
  KernelHost* begin(const char* kernel, std::size_t /*buffer_bytes*/, KernelHost& host) override {
    kernel_ = kernel;
    queue_ = &host;
    return this;
  }
  void end() override {}

  /// One call counts the launches, and the next has them profiled.
  std::vector<KernelGroup> profile(Workload& workload) {
    seen_.clear();
    workload.enqueue(0);
    counts_ = std::exchange(seen_, {});
    workload.enqueue(0);
    workload.wait();
    counts_.clear();
    return profiled_;
  }

 private:
  using Key =
      std::tuple<std::string, std::string, std::array<unsigned, 3>, std::array<unsigned, 3>>;
  using Switch = int (*)();

  /// The device has loaded the driver.
  static Switch profiler_switch(const char* name) {
    void* function = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
    if (function == nullptr) {
      throw DeviceError(std::string("the CUDA driver has no ") + name);
    }
    return reinterpret_cast<Switch>(function);
  }

  int launch_on_gpu(const runtime::GpuLaunch& launch) noexcept override {
    const Key key{kernel_, launch.entry, launch.blocks, launch.threads};
    const int index = seen_[key]++;
    const auto count = counts_.find(key);
    if (count == counts_.end() || index != count->second / 2) {
      return queue_->launch_on_gpu(launch);
    }
    profiled_.push_back({kernel_, launch.entry, static_cast<double>(count->second)});
    start_profiler_();
    const int status = queue_->launch_on_gpu(launch);
    stop_profiler_();
    return status;
  }

  void report_error(const char* message) noexcept override { queue_->report_error(message); }
  int parallel_for(halide_task_t task, int first, int count,
                   std::uint8_t* closure) noexcept override {
    return queue_->parallel_for(task, first, count, closure);
  }
  std::array<int, 2> tile_threads(const runtime::TileRequest& request) noexcept override {
    return queue_->tile_threads(request);
  }

  Switch start_profiler_ = profiler_switch("cuProfilerStart");
  Switch stop_profiler_ = profiler_switch("cuProfilerStop");
  const char* kernel_ = nullptr;
  KernelHost* queue_ = nullptr;
  std::map<Key, int> seen_;
  std::map<Key, int> counts_;
  std::vector<KernelGroup> profiled_;
};

template <typename Watcher>
std::vector<KernelGroup> profile_with(const Case& timed, const Device& device,
                                      const std::vector<Image>& images) {
  Watcher watcher;
  const auto workload = make_workload(timed, device, images, timed.is_array() ? kArraySets : 1);
  workload->start();
  workload->verify();
  std::vector<KernelGroup> groups = watcher.profile(*workload);
  // The array kernels' buffers state no type, but a lone kernel moves just the call's images.
  if (timed.is_array() && groups.size() == 1 && groups[0].launches == 1) {
    groups[0].buffer_bytes = workload->first_arrays().bytes();
  }
  return groups;
}

}  // namespace

std::vector<KernelGroup> profile_kernels(const Case& timed, const Device& device,
                                         const std::vector<Image>& images) {
  return device.location().is_host() ? profile_with<CpuWatcher>(timed, device, images)
                                     : profile_with<GpuWatcher>(timed, device, images);
}

}  // namespace haliflow::bench
