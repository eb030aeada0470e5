#include "runtime/cuda/driver.h"

#include <dlfcn.h>

#include <string>

#include "haliflow/error.h"

namespace haliflow::runtime {
namespace {

constexpr int kOldestVersion = 12040;

std::string describe(const Driver& functions, CUresult result) {
  const char* text = nullptr;
  functions.cuGetErrorString(result, &text);
  return text != nullptr ? text : "CUDA error " + std::to_string(result);
}

Driver load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw DeviceError("no usable GPU: NVIDIA's driver (libcuda.so.1) is not installed");
  }
  Driver functions;
  bool complete = true;
#define HALIFLOW_TEXT(name) #name
#define HALIFLOW_LOAD(name)                                                            \
  functions.name =                                                                     \
      reinterpret_cast<decltype(functions.name)>(dlsym(library, HALIFLOW_TEXT(name))); \
  complete = complete && functions.name != nullptr;
  HALIFLOW_DRIVER_FUNCTIONS(HALIFLOW_LOAD)

  int version = 0;
  if (!complete || functions.cuDriverGetVersion(&version) != CUDA_SUCCESS ||
      version < kOldestVersion) {
    throw DeviceError("no usable GPU: NVIDIA's driver is older than CUDA 12.4's (version 550)");
  }
  if (const CUresult result = functions.cuInit(0); result != CUDA_SUCCESS) {
    throw DeviceError("no usable GPU: " + describe(functions, result));
  }
  return functions;
}

}  // namespace

const Driver& driver() {
  // Not const, so that tests can watch the calls.
  static Driver functions = load();
  return functions;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) {
    return;
  }
  const std::string message = "cannot " + std::string(action) + ": " + describe(driver(), result);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    throw OutOfMemory(message);
  }
  throw DeviceError(message);
}

}  // namespace haliflow::runtime
