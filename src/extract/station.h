#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <optional>

#include "runtime/backend.h"
#include "src/device_port.h"
#include "src/extract/block_pool.h"
#include "src/extract/settings.h"
#include "src/ingest/grey.h"
#include "src/lanes.h"

namespace haliflow::extract {

/// A stream, and the solver that runs on it.
struct Lane {
  Lane(const Device& device, const Settings& settings)
      : port(device),
        stream(device),
        ingest(port, settings.full_scale),
        solver(make_flow_solver(device, settings.flow)) {}

  DevicePort port;
  Stream stream;
  GreyIngest ingest;
  FlowSolver solver;
};

/// What the workers of one device share. Nothing is made on the device until it is needed.
class Station {
 public:
  Station(Device device, const Settings& settings);

  const Settings& settings() const { return settings_; }
  const Device& device() const { return device_; }
  BlockPool& device_memory() { return device_memory_; }
  BlockPool& pinned_memory() { return pinned_memory_; }

  /// Calls `work` inside `Queue::run`, alone on the lane that serves this worker for flow of this
  /// size. Returns a fence after it. If `work` throws, what it queued is finished first.
  runtime::Fence enqueue(int worker, const ImageFormat& size,
                         const std::function<void(Lane&)>& work);

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Lane> lane;
  };

  Device device_;
  const Settings& settings_;
  BlockPool device_memory_;
  BlockPool pinned_memory_;
  std::array<Slot, kMostLanes> slots_;
};

}  // namespace haliflow::extract
