#pragma once

#include <cstddef>

#include "runtime/kernel_host.h"

namespace haliflow::runtime {

/// For profilers. It sees every kernel of the queues that this thread makes while it lives, and it
/// must outlive them. A graph's kernels are seen only while it is built.
class LaunchWatcher {
 public:
  LaunchWatcher() { current_ = this; }
  LaunchWatcher(const LaunchWatcher&) = delete;
  LaunchWatcher& operator=(const LaunchWatcher&) = delete;
  virtual ~LaunchWatcher() { current_ = nullptr; }

  static LaunchWatcher* of_this_thread() { return current_; }

  /// Returns the host for the kernel to run on: `host`, or one that passes its calls on to that.
  virtual KernelHost* begin(const char* kernel, std::size_t buffer_bytes, KernelHost& host) = 0;
  virtual void end() = 0;

 private:
  static inline thread_local LaunchWatcher* current_ = nullptr;
};

}  // namespace haliflow::runtime
