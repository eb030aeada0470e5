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

DeviceError unusable_driver(const std::string& cause) {
  return DeviceError("no usable GPU: NVIDIA's driver " + cause);
}

Driver load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw unusable_driver(std::string("is not installed, or cannot be loaded: ") + dlerror());
  }
  const std::string remedy = ", but haliflow needs that of CUDA 12.4 (version 550) or later";
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) {
      throw unusable_driver("lacks " + std::string(name) + remedy);
    }
  };
  Driver functions;
#define HALIFLOW_TEXT(name) #name
#define HALIFLOW_LOAD(name) find(functions.name, HALIFLOW_TEXT(name));
  HALIFLOW_LOAD(cuDriverGetVersion)
  // If this fails, so does cuInit, which gives the reason.
  if (int version = 0;
      functions.cuDriverGetVersion(&version) == CUDA_SUCCESS && version < kOldestVersion) {
    throw unusable_driver("is for CUDA " + std::to_string(version / 1000) + "." +
                          std::to_string(version % 1000 / 10) + remedy);
  }
  HALIFLOW_DRIVER_FUNCTIONS(HALIFLOW_LOAD)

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
