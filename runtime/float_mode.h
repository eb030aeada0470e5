#pragma once

#include <xmmintrin.h>

namespace haliflow::runtime {

/// While it lives, this thread rounds to nearest, masks float exceptions and flushes denormals.
/// Results then do not depend on the application's mode, and flat regions, where values decay
/// towards zero, run at full speed.
class KernelFloatMode {
 public:
  KernelFloatMode() { _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | kDenormalsAreZero); }
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;
  ~KernelFloatMode() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned kDenormalsAreZero = 0x40;

  unsigned saved_ = _mm_getcsr();
};

}  // namespace haliflow::runtime
