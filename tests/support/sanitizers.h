#pragma once

#include <cstdlib>

namespace haliflow::test {

/// tools/sanitize-gpu says so. Kernels are then slow, and a launch may wait for the device.
inline bool is_under_gpu_sanitizer() {
  return std::getenv("HALIFLOW_GPU_SANITIZER") != nullptr;
}

inline bool is_under_any_sanitizer() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return true;
#else
  return is_under_gpu_sanitizer();
#endif
}

/// How often to repeat like calls. A sanitizer learns nothing from most of them.
inline int repeats(int plain, int sanitized) {
  return is_under_any_sanitizer() ? sanitized : plain;
}

}  // namespace haliflow::test
