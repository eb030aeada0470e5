// The CUDA driver, loaded at run time so that one binary also serves machines without it.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <string_view>

// cuda.h renames some of these to the version that it declares, such as cuMemAlloc_v2.
#define HALIFLOW_DRIVER_FUNCTIONS(X) \
  X(cuCtxPopCurrent)                 \
  X(cuCtxPushCurrent)                \
  X(cuDeviceGet)                     \
  X(cuDeviceGetAttribute)            \
  X(cuDeviceGetCount)                \
  X(cuDeviceGetName)                 \
  X(cuDevicePrimaryCtxRetain)        \
  X(cuDeviceTotalMem)                \
  X(cuDriverGetVersion)              \
  X(cuEventCreate)                   \
  X(cuEventDestroy)                  \
  X(cuEventRecord)                   \
  X(cuEventSynchronize)              \
  X(cuFuncSetAttribute)              \
  X(cuGetErrorString)                \
  X(cuGraphAddNode_v2)               \
  X(cuGraphConditionalHandleCreate)  \
  X(cuGraphCreate)                   \
  X(cuGraphDestroy)                  \
  X(cuGraphExecDestroy)              \
  X(cuGraphInstantiateWithFlags)     \
  X(cuGraphLaunch)                   \
  X(cuInit)                          \
  X(cuLaunchKernelEx)                \
  X(cuMemAlloc)                      \
  X(cuMemFree)                       \
  X(cuMemFreeHost)                   \
  X(cuMemHostAlloc)                  \
  X(cuMemcpy2DAsync)                 \
  X(cuMemsetD32Async)                \
  X(cuModuleGetFunction)             \
  X(cuModuleLoadDataEx)              \
  X(cuPointerGetAttributes)          \
  X(cuStreamCreate)                  \
  X(cuStreamDestroy)                 \
  X(cuStreamIsCapturing)             \
  X(cuStreamSynchronize)             \
  X(cuStreamWaitEvent)

namespace haliflow::runtime {

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define HALIFLOW_DECLARE(name) decltype(&::name) name = nullptr;
  HALIFLOW_DRIVER_FUNCTIONS(HALIFLOW_DECLARE)
#undef HALIFLOW_DECLARE
};

/// Loads and initialises the driver on first use. Throws DeviceError if that fails.
const Driver& driver();

/// Throws DeviceError, saying that it cannot do `action`, unless `result` is success.
void check(CUresult result, std::string_view action);

inline CUdeviceptr device_pointer(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

/// Makes a context current for a while, and leaves the application's as it was.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context) : pushed_(driver_.cuCtxPushCurrent(context)) {}
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    // A push fails once the process is exiting, and then so does each call in the scope.
    if (pushed_ == CUDA_SUCCESS) {
      driver_.cuCtxPopCurrent(nullptr);
    }
  }

 private:
  const Driver& driver_ = driver();
  CUresult pushed_;
};

}  // namespace haliflow::runtime
