#include "src/extract/station.h"

#include <utility>

namespace haliflow::extract {

Station::Station(Device device, const Settings& settings)
    : device_(std::move(device)),
      settings_(settings),
      device_memory_([this](std::size_t bytes) { return device_.backend().allocate(bytes); }),
      pinned_memory_(
          [this](std::size_t bytes) { return device_.backend().allocate_pinned(bytes); }) {}

runtime::Fence Station::enqueue(int worker, const ImageFormat& size,
                                const std::function<void(Lane&)>& work) {
  // A worker keeps to one lane, so that a solver sees few sizes at a time and keeps their graphs.
  Slot& slot = slots_[worker % lanes_for(size)];
  const std::lock_guard lock(slot.mutex);
  Lane& lane = slot.lane ? *slot.lane : slot.lane.emplace(device_, settings_);
  try {
    lane.port.run(lane.stream, {}, [&] { work(lane); });
    return device_.backend().make_fence(lane.stream);
  } catch (...) {
    lane.stream.synchronize(device_);
    throw;
  }
}

}  // namespace haliflow::extract
