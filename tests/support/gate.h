#pragma once

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <semaphore>
#include <utility>

#include "runtime/cuda/cuda_backend.h"
#include "tests/support/sanitizers.h"

namespace haliflow::test {

/// A function of the driver that the library itself has no use for.
template <typename Function>
Function* driver_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

/// Holds up a stream's later work until it is opened.
class Gate {
 public:
  /// Unless it `forbids_waiting`, it soon opens by itself, as a slow kernel ends.
  Gate(Device device, const Stream& stream, bool forbids_waiting = true)
      : device_(std::move(device)),
        stream_(stream),
        forbids_waiting_(forbids_waiting && !is_under_gpu_sanitizer()) {
    const auto wait = [](void* address) {
      Gate& gate = *static_cast<Gate*>(address);
      gate.held_ = gate.opened_.try_acquire_for(
          std::chrono::milliseconds(gate.forbids_waiting_ ? 20000 : 30));
    };
    const auto launch = driver_function<decltype(cuLaunchHostFunc)>("cuLaunchHostFunc");
    EXPECT_EQ(launch(runtime::cuda_stream(stream), wait, this), CUDA_SUCCESS);
  }

  /// Waits for the stream.
  void open() {
    opened_.release();
    stream_.synchronize(device_);
    EXPECT_TRUE(held_ || !forbids_waiting_) << "a call waited for the device";
  }

 private:
  Device device_;
  Stream stream_;
  bool forbids_waiting_;
  std::binary_semaphore opened_{0};
  std::atomic<bool> held_ = false;
};

}  // namespace haliflow::test
