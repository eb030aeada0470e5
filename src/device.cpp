#include "haliflow/device.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "haliflow/error.h"
#include "runtime/backend.h"
#include "src/rules.h"

namespace haliflow {
namespace {

std::vector<Device> usable_gpus() {
  std::vector<Device> gpus;
  for (int index = 0, count = 1; index < count; ++index) {
    try {
      count = runtime::cuda_device_count();
      gpus.push_back(Device::cuda(index));
    } catch (const DeviceError&) {
      // Device::cuda tells the reason to those who ask for this GPU.
    }
  }
  return gpus;
}

void check_threads(int threads) {
  require(threads >= 0, "threads", threads, "must not be negative");
}

}  // namespace

std::string Location::name() const {
  return is_host() ? "cpu" : "cuda:" + std::to_string(cuda_index_);
}

Device::Device(std::shared_ptr<runtime::Backend> backend) : backend_(std::move(backend)) {}

Device Device::cpu(int threads) {
  check_threads(threads);
  constexpr int kMostThreads = 256;
  return Device(runtime::make_cpu_backend(
      std::min(threads > 0 ? threads : runtime::available_cores(), kMostThreads)));
}

Device Device::cuda(int index) {
  return Device(runtime::cuda_backend(index));
}

Device Device::best(int cpu_threads) {
  check_threads(cpu_threads);
  const std::vector<Device> gpus = usable_gpus();
  return gpus.empty() ? cpu(cpu_threads) : gpus.front();
}

Device Device::named(std::string_view name, int cpu_threads) {
  if (name == "auto") {
    return best(cpu_threads);
  }
  if (name == "cpu") {
    return cpu(cpu_threads);
  }
  if (name == "cuda") {
    return cuda();
  }
  constexpr std::string_view kPrefix = "cuda:";
  int index = -1;
  const char* end = name.data() + name.size();
  const bool is_numbered = name.starts_with(kPrefix) &&
                           std::from_chars(name.data() + kPrefix.size(), end, index).ptr == end;
  require(is_numbered && index >= 0, "device", name, "must be auto, cpu, cuda or cuda:N");
  return cuda(index);
}

std::vector<Device> Device::all() {
  std::vector<Device> devices = usable_gpus();
  devices.insert(devices.begin(), cpu());
  return devices;
}

Location Device::location() const {
  return backend_->location();
}

std::string Device::description() const {
  return backend_->description();
}

Stream::Stream(void* handle) : handle_(std::shared_ptr<void>(), handle) {}

Stream::Stream(const Device& device) : handle_(device.backend().make_stream()) {}

void Stream::synchronize(const Device& device) const {
  device.backend().synchronize(*this);
}

}  // namespace haliflow
