#pragma once

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <semaphore>
#include <utility>

#include "runtime/cuda/cuda_backend.h"

namespace haliflow::test {

/// A function of the driver that the library itself has no use for.
template <typename Function>
Function* driver_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

/// Holds up a stream's later work until it is opened, or its patience runs out.
class Gate {
 public:
  Gate(Device device, const Stream& stream) : device_(std::move(device)), stream_(stream) {
    const auto wait = [](void* address) {
      Gate& gate = *static_cast<Gate*>(address);
      gate.held_ = gate.opened_.try_acquire_for(std::chrono::seconds(20));
    };
    const auto launch = driver_function<decltype(cuLaunchHostFunc)>("cuLaunchHostFunc");
    EXPECT_EQ(launch(runtime::cuda_stream(stream), wait, this), CUDA_SUCCESS);
  }

  /// Waits for the stream. Returns whether the gate had held until now.
  bool open() {
    opened_.release();
    stream_.synchronize(device_);
    return held_;
  }

 private:
  Device device_;
  Stream stream_;
  std::binary_semaphore opened_{0};
  std::atomic<bool> held_ = false;
};

}  // namespace haliflow::test
