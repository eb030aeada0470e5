#pragma once

#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "runtime/backend.h"
#include "runtime/cuda/driver.h"
#include "runtime/kernel.h"
#include "runtime/kernel_host.h"

namespace haliflow::runtime {

/// One GPU's primary context and the kernels loaded into it. Both are costly to make, so there is
/// one of these for each GPU, and it lasts until the process ends.
class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int index);

  Location location() const override { return Location::cuda(index_); }
  std::string description() const override;
  std::shared_ptr<void> allocate(std::size_t bytes) override;
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override;
  void check_address(const void* address, std::string_view name) override;
  void enqueue_copy(const RowCopy& copy, const Stream& stream) override;
  std::shared_ptr<void> make_stream() override;
  void synchronize(const Stream& stream) override;
  Fence make_fence(const Stream& stream) override;
  void enqueue_wait(const Fence& fence, const Stream& stream) override;
  void sleep_until(const Fence& fence) override;
  std::unique_ptr<Queue> make_queue() override;

  /// Made on first use, so that listing the devices takes no memory on them.
  CUcontext context();
  int multiprocessors() const { return multiprocessors_; }
  /// Whether a kernel may be set up while the one before is ending: see ptx_edits.h.
  bool starts_early() const;
  /// Compiles the launch's PTX on first use. The context must be current.
  CUfunction function(const GpuLaunch& launch, const KernelTraits& kernel);

 private:
  int attribute(CUdevice_attribute which) const;

  int index_;
  CUdevice device_ = 0;
  int major_capability_ = 0;
  int multiprocessors_ = 0;
  std::size_t total_bytes_ = 0;
  std::mutex mutex_;
  CUcontext context_ = nullptr;
  /// By the addresses of the PTX and of the entry's name, which are constants of the program, and
  /// by the cap on registers.
  std::map<std::pair<const char*, int>, CUmodule> modules_;
  std::map<std::tuple<const char*, const char*, int>, CUfunction> functions_;
};

inline CUstream cuda_stream(const Stream& stream) {
  return static_cast<CUstream>(stream.handle());
}

}  // namespace haliflow::runtime
