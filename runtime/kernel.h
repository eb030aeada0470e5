// A generated pipeline, as the launch layer sees it. The build defines one for each add_kernel.
#pragma once

namespace haliflow::runtime {

/// The tuned and fixed values that matter outside the schedule. add_kernel names them too, and
/// needs them in alphabetical order.
struct KernelTraits {
  /// The most steps of a recurrence that one launch takes.
  int fused_steps = 1;
  /// Whether it keeps a pixel's planes side by side, where its generator leaves that open.
  int interleaved = 0;
  /// The cap on a GPU thread's registers; 0 leaves it to the compiler.
  int max_registers = 0;
  /// The largest level that it serves, if it is the twin for small ones.
  int most_pixels = 0;
  /// The rows of lanes in a block of a fold: see generators/array/fold.cpp.
  int rows = 0;
  /// The elements that a lane of a fold takes from a stretch.
  int steps = 0;
};

template <typename Function>
struct Variant {
  Function* run;
  KernelTraits traits;
  const char* name;
  /// Its row in schedules/tables, which other kernels may share.
  const char* row = name;
};

template <typename Function>
Variant(Function*, KernelTraits, const char*, const char*) -> Variant<Function>;

template <typename Function>
struct Kernel {
  Variant<Function> cpu;
  Variant<Function> cuda;
};

template <typename Function>
Kernel(Variant<Function>, Variant<Function>) -> Kernel<Function>;

}  // namespace haliflow::runtime
