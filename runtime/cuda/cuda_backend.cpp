#include "runtime/cuda/cuda_backend.h"

#include <array>
#include <string>

#include "haliflow/error.h"
#include "runtime/cuda/cuda_queue.h"
#include "runtime/cuda/ptx_edits.h"

namespace haliflow::runtime {
namespace {

void check_allocated(CUresult result, std::size_t bytes, Location location) {
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    throw OutOfMemory(out_of_memory_message(bytes, location));
  }
  check(result, "allocate memory on " + location.name());
}

}  // namespace

CudaBackend::CudaBackend(int index) : index_(index) {
  check(driver().cuDeviceGet(&device_, index), "open " + location().name());
  check(driver().cuDeviceTotalMem(&total_bytes_, device_), "query the GPU");
  major_capability_ = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  if (major_capability_ < 7) {
    throw DeviceError(location().name() + " (" + description() +
                      ") is too old: haliflow needs compute capability 7.0");
  }
  multiprocessors_ = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

int CudaBackend::attribute(CUdevice_attribute which) const {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, device_), "query the GPU");
  return value;
}

std::string CudaBackend::description() const {
  std::array<char, 256> name{};

  check(driver().cuDeviceGetName(name.data(), name.size() - 1, device_), "query the GPU");

  return std::string(name.data()) + ", compute capability " + std::to_string(major_capability_) +
         "." + std::to_string(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)) + ", " +
         std::to_string(total_bytes_ >> 30) + " GiB";
}

CUcontext CudaBackend::context() {
  const std::lock_guard lock(mutex_);
  if (context_ == nullptr) {
    check(driver().cuDevicePrimaryCtxRetain(&context_, device_), "open " + location().name());
  }
  return context_;
}

std::shared_ptr<void> CudaBackend::allocate(std::size_t bytes) {
  const ContextScope scope(context());
  CUdeviceptr memory = 0;
  // Sanitizers report any call that fails, so a hopeless request is not made.
  check_allocated(
      bytes > total_bytes_ ? CUDA_ERROR_OUT_OF_MEMORY : driver().cuMemAlloc(&memory, bytes), bytes,
      location());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
  return {reinterpret_cast<void*>(memory), [owner = context()](void* address) {
            const ContextScope release_scope(owner);
            driver().cuMemFree(device_pointer(address));
          }};
}

std::shared_ptr<void> CudaBackend::allocate_pinned(std::size_t bytes) {
  const ContextScope scope(context());
  void* memory = nullptr;
  check_allocated(driver().cuMemHostAlloc(&memory, bytes, 0), bytes, Location::host());
  return {memory, [owner = context()](void* address) {
            const ContextScope release_scope(owner);
            driver().cuMemFreeHost(address);
          }};
}

// A kernel that follows a bad pointer ruins the context for the whole process.
void CudaBackend::check_address(const void* address, std::string_view name) {
  const ContextScope scope(context());
  CUdeviceptr reachable = 0;
  CUpointer_attribute question = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  void* answer = &reachable;
  check(driver().cuPointerGetAttributes(1, &question, &answer, device_pointer(address)),
        "look up a pointer");
  if (reachable == 0) {
    throw InvalidArgument(std::string(name) + " is said to be on " + location().name() +
                          ", but its pointer is not to memory that this GPU can reach");
  }
}

void CudaBackend::enqueue_copy(const RowCopy& copy, const Stream& stream) {
  CUDA_MEMCPY2D request{};
  request.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  request.srcDevice = device_pointer(copy.from);
  request.srcPitch = copy.from_pitch;
  request.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  request.dstDevice = device_pointer(copy.to);
  request.dstPitch = copy.to_pitch;
  request.WidthInBytes = copy.row_bytes;
  request.Height = copy.rows;
  const ContextScope scope(context());
  check(driver().cuMemcpy2DAsync(&request, cuda_stream(stream)), "copy to or from the GPU");
}

std::shared_ptr<void> CudaBackend::make_stream() {
  const ContextScope scope(context());
  CUstream stream = nullptr;
  check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
  return {stream, driver().cuStreamDestroy};
}

void CudaBackend::synchronize(const Stream& stream) {
  const ContextScope scope(context());
  check(driver().cuStreamSynchronize(cuda_stream(stream)), "finish the GPU's work");
}

Fence CudaBackend::make_fence(const Stream& stream) {
  const ContextScope scope(context());
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING),
        "create an event");
  Fence fence(event, driver().cuEventDestroy);
  check(driver().cuEventRecord(event, cuda_stream(stream)), "use the stream");
  return fence;
}

void CudaBackend::enqueue_wait(const Fence& fence, const Stream& stream) {
  const ContextScope scope(context());
  check(driver().cuStreamWaitEvent(cuda_stream(stream), static_cast<CUevent>(fence.get()), 0),
        "use the stream");
}

void CudaBackend::sleep_until(const Fence& fence) {
  const ContextScope scope(context());
  check(driver().cuEventSynchronize(static_cast<CUevent>(fence.get())), "finish the GPU's work");
}

std::unique_ptr<Queue> CudaBackend::make_queue() {
  return std::make_unique<CudaQueue>(*this);
}

bool CudaBackend::starts_early() const {
  return major_capability_ >= kEarlyStartCapability;
}

CUfunction CudaBackend::function(const GpuLaunch& launch, const KernelTraits& kernel) {
  const std::lock_guard lock(mutex_);
  CUfunction& ready = functions_[{launch.ptx, launch.entry, kernel.max_registers}];
  if (ready != nullptr) {
    return ready;
  }
  // Each step may run out of memory, so a handle is kept only once it is ready.
  CUmodule module = modules_[{launch.ptx, kernel.max_registers}];
  if (module == nullptr) {
    const std::string ptx =
        with_global_exchanges(starts_early() ? with_early_start(launch.ptx) : launch.ptx);
    CUjit_option option = CU_JIT_MAX_REGISTERS;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in place of pointers
    void* value = reinterpret_cast<void*>(static_cast<std::uintptr_t>(kernel.max_registers));
    check(driver().cuModuleLoadDataEx(&module, ptx.c_str(), kernel.max_registers > 0 ? 1 : 0,
                                      &option, &value),
          "compile a kernel");
    modules_[{launch.ptx, kernel.max_registers}] = module;
  }
  CUfunction function = nullptr;
  check(driver().cuModuleGetFunction(&function, module, launch.entry), "find a kernel");
  check(
      driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
      "allow a kernel all shared memory");
  ready = function;
  return ready;
}

int cuda_device_count() {
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "count the GPUs");
  return count;
}

std::shared_ptr<Backend> cuda_backend(int index) {
  const int count = cuda_device_count();
  if (index < 0 || index >= count) {
    throw DeviceError("there is no device cuda:" + std::to_string(index) + ": this machine has " +
                      std::to_string(count) + (count == 1 ? " GPU" : " GPUs"));
  }
  struct Registry {
    std::mutex mutex;
    std::map<int, std::shared_ptr<Backend>> backends;
  };
  // Never destroyed, since an application's static objects may use it while the process exits.
  static auto& registry = *new Registry;
  const std::lock_guard lock(registry.mutex);
  std::shared_ptr<Backend>& backend = registry.backends[index];
  if (!backend) {
    backend = std::make_shared<CudaBackend>(index);
  }
  return backend;
}

}  // namespace haliflow::runtime
