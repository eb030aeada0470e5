// What differs between the CPU and a GPU, apart from the kernels.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "haliflow/device.h"

namespace haliflow::runtime {

class Queue;

/// `rows` runs of `row_bytes`, between any two kinds of memory.
struct RowCopy {
  const void* from = nullptr;
  std::size_t from_pitch = 0;
  void* to = nullptr;
  std::size_t to_pitch = 0;
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
};

/// A point in a stream's work. It is null where work is finished when a call returns.
using Fence = std::shared_ptr<void>;

/// Any number of threads may use one at once.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Location location() const = 0;
  virtual std::string description() const = 0;

  /// Aligned for any kernel. Throws OutOfMemory.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Host memory, whose copies to and from the device do not wait. Throws OutOfMemory.
  virtual std::shared_ptr<void> allocate_pinned(std::size_t bytes) = 0;
  /// Throws InvalidArgument if kernels cannot reach the image called `name`.
  virtual void check_address(const void* address, std::string_view name) = 0;
  /// Host memory that is not pinned has been read, or written, when this returns.
  virtual void enqueue_copy(const RowCopy& copy, const Stream& stream) = 0;

  virtual std::shared_ptr<void> make_stream() = 0;
  virtual void synchronize(const Stream& stream) = 0;
  /// Follows the work that is now queued on `stream`.
  virtual Fence make_fence(const Stream& stream) = 0;
  /// Puts the later work of `stream` after the fence.
  virtual void enqueue_wait(const Fence& fence, const Stream& stream) = 0;
  /// Unlike `synchronize`, it leaves the core to other threads.
  virtual void sleep_until(const Fence& fence) = 0;
  /// The queue must not outlive this.
  virtual std::unique_ptr<Queue> make_queue() = 0;
};

/// `threads` is at least 1.
std::shared_ptr<Backend> make_cpu_backend(int threads);
/// The cores that this process may run on.
int available_cores();

/// Both throw DeviceError, with the reason, where there is no usable driver or GPU.
int cuda_device_count();
std::shared_ptr<Backend> cuda_backend(int index);

/// The message for an allocation that failed.
std::string out_of_memory_message(std::size_t bytes, Location location);

}  // namespace haliflow::runtime
