#pragma once

#include <xmmintrin.h>

namespace haliflow::runtime {

/// While it lives, this thread rounds to nearest and masks float exceptions, so that results do not
/// depend on the application's mode.
class KernelFloatMode {
 public:
  static constexpr unsigned kKeepingDenormals = _MM_MASK_MASK;
  /// Flat regions, where values decay towards zero, then run at full speed.
  static constexpr unsigned kFlushingDenormals = _MM_MASK_MASK | _MM_FLUSH_ZERO_ON | 0x40;

  explicit KernelFloatMode(unsigned mode = kFlushingDenormals) : changes_(current() != mode) {
    if (changes_) {
      _mm_setcsr(mode);
    }
  }
  KernelFloatMode(const KernelFloatMode&) = delete;
  KernelFloatMode& operator=(const KernelFloatMode&) = delete;
  ~KernelFloatMode() {
    if (changes_) {
      _mm_setcsr(saved_);
    }
  }

  static unsigned current() { return _mm_getcsr() & ~_MM_EXCEPT_MASK; }

 private:
  unsigned saved_ = _mm_getcsr();
  bool changes_;
};

}  // namespace haliflow::runtime
