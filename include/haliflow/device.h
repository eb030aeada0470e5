#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace haliflow::runtime {
class Backend;
}

#pragma GCC visibility push(default)
namespace haliflow {

/// Where memory lives: on the host, or on one GPU.
class Location {
 public:
  static constexpr Location host() { return Location(-1); }
  static constexpr Location cuda(int index = 0) { return Location(index); }

  constexpr bool is_host() const { return cuda_index_ == -1; }
  constexpr int cuda_index() const { return cuda_index_; }
  /// "cpu" or "cuda:N".
  std::string name() const;

  constexpr bool operator==(const Location&) const = default;

 private:
  constexpr explicit Location(int cuda_index) : cuda_index_(cuda_index) {}

  int cuda_index_;
};

/// The CPU or one GPU. Copies are cheap, and any thread may use them.
class Device {
 public:
  /// Works on at most `threads` threads, the caller's included; 0 takes every available core.
  static Device cpu(int threads = 0);
  /// A GPU, in its primary context. Throws DeviceError, with the reason, if it is not usable.
  static Device cuda(int index = 0);
  /// The first usable GPU, otherwise `cpu(cpu_threads)`.
  static Device best(int cpu_threads = 0);
  /// From "auto", "cpu", "cuda" or "cuda:N".
  static Device named(std::string_view name, int cpu_threads = 0);
  /// The CPU, then every usable GPU.
  static std::vector<Device> all();

  Location location() const;
  /// "cpu" or "cuda:N".
  std::string name() const { return location().name(); }
  /// The hardware in words, such as "NVIDIA T4, compute capability 7.5, 15 GiB".
  std::string description() const;

  runtime::Backend& backend() const { return *backend_; }

 private:
  explicit Device(std::shared_ptr<runtime::Backend> backend);

  std::shared_ptr<runtime::Backend> backend_;
};

/// A queue of GPU work. Work on the CPU is finished when a call returns, whatever the stream.
class Stream {
 public:
  /// CUDA's default stream.
  Stream() = default;
  /// The caller's `cudaStream_t` or `CUstream`, which stays the caller's.
  explicit Stream(void* handle);
  /// A new non-blocking stream, destroyed with its last copy.
  explicit Stream(const Device& device);

  void* handle() const { return handle_.get(); }
  /// Waits for the work queued on this stream of `device`.
  void synchronize(const Device& device) const;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace haliflow
#pragma GCC visibility pop
