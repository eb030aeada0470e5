#include "src/lanes.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <future>

#include "runtime/backend.h"

namespace haliflow {
namespace {

/// This many pixels in flight fill a GPU. Larger frames keep to fewer lanes, which bounds the
/// memory of the solvers.
constexpr int kPixelsOnLanes = 4 << 20;

/// Gives each lane a run of adjacent items, so that it can reuse the frames that they share.
void enqueue_all(const Batch& batch, const std::vector<Device>& devices,
                 const std::vector<Stream>& streams, const Dispatcher::Enqueue& enqueue) {
  const int lanes = static_cast<int>(streams.size());
  const auto first_item = [&](std::int64_t lane) {
    return static_cast<int>(lane * batch.count / lanes);
  };
  const int rounds = (batch.count + lanes - 1) / lanes;
  const auto serve = [&](int first_lane, int end_lane) {
    for (int round = 0; round < rounds; ++round) {
      for (int lane = first_lane; lane < end_lane; ++lane) {
        if (const int item = first_item(lane) + round; item < first_item(lane + 1)) {
          enqueue({item, lane, devices[lane], streams[lane], round > 0});
        }
      }
    }
  };
  const int own_lanes = batch.has_host_images ? 1 : lanes;
  std::vector<std::future<void>> threads;
  for (int lane = own_lanes; lane < lanes; ++lane) {
    threads.push_back(std::async(std::launch::async, serve, lane, lane + 1));
  }
  serve(0, own_lanes);
  for (std::future<void>& thread : threads) {
    thread.get();
  }
}

}  // namespace

int lanes_for(const ImageFormat& size) {
  return std::clamp(kPixelsOnLanes / (size.width * size.height), 2, kMostLanes);
}

Dispatcher::Dispatcher(Device device, int cpu_threads)
    : device_(std::move(device)),
      cpu_threads_(cpu_threads > 0 ? cpu_threads : runtime::available_cores()) {}

void Dispatcher::run(const Batch& batch, const Stream& stream, const Enqueue& enqueue) {
  const bool on_cpu = device_.location().is_host();
  const int lanes =
      std::min({batch.count, lanes_for(batch.size), on_cpu ? cpu_threads_ : kMostLanes});
  if (lanes == 1) {
    enqueue_all(batch, {device_}, {stream}, enqueue);
  } else if (on_cpu) {
    run_on_cpu(batch, lanes, enqueue);
  } else {
    run_on_gpu(batch, lanes, stream, enqueue);
  }
}

void Dispatcher::run_on_cpu(const Batch& batch, int lanes, const Enqueue& enqueue) {
  if (std::ssize(cpu_shares_) != lanes) {
    cpu_shares_.clear();
    for (int lane = 0; lane < lanes; ++lane) {
      cpu_shares_.push_back(Device::cpu((cpu_threads_ + lane) / lanes));
    }
  }
  enqueue_all(batch, cpu_shares_, std::vector<Stream>(lanes), enqueue);
}

void Dispatcher::run_on_gpu(const Batch& batch, int lanes, const Stream& stream,
                            const Enqueue& enqueue) {
  runtime::Backend& backend = device_.backend();
  const runtime::Fence start = backend.make_fence(stream);
  const int others = lanes - 1;
  std::vector<Stream> streams = {stream};
  for (int other = 0; other < others; ++other) {
    if (other == std::ssize(streams_)) {
      streams_.emplace_back(device_);
    }
    backend.enqueue_wait(start, streams.emplace_back(streams_[other]));
  }
  // What was queued before a failure uses the caller's images too.
  std::exception_ptr failure;
  try {
    enqueue_all(batch, std::vector(lanes, device_), streams, enqueue);
  } catch (...) {
    failure = std::current_exception();
  }
  for (int other = 0; other < others; ++other) {
    backend.enqueue_wait(backend.make_fence(streams_[other]), stream);
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace haliflow
