#pragma once

#include <string>
#include <utility>

#include "runtime/kernel.h"

namespace haliflow::runtime {

/// While it lives, this thread's solvers launch a tuner's candidate in place of one built-in
/// kernel. A solver that has run with it must never run without it, since it keeps its graphs.
class StandIn {
 public:
  /// One table serves every GPU, so a candidate must fit the smallest.
  static constexpr unsigned kMostSharedBytes = 64 << 10;

  /// `run` has the kernel's arguments. If it is null, the kernel is only watched.
  StandIn(std::string kernel, void (*run)(), int fused_steps, int max_registers)
      : kernel_(std::move(kernel)),
        run_(run),
        fused_steps_(fused_steps),
        max_registers_(max_registers) {
    current_ = this;
  }
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { current_ = nullptr; }

  static StandIn* of_this_thread() { return current_; }
  bool was_asked_for() const { return was_asked_for_; }

  template <typename Function>
  Variant<Function> choose(Variant<Function> variant) {
    if (variant.name == kernel_) {
      was_asked_for_ = true;
      if (run_ != nullptr) {
        variant.run = reinterpret_cast<Function*>(run_);
        variant.traits.fused_steps = fused_steps_;
        variant.traits.max_registers = max_registers_;
      }
    }
    return variant;
  }

 private:
  static inline thread_local StandIn* current_ = nullptr;

  std::string kernel_;
  void (*run_)();
  int fused_steps_;
  int max_registers_;
  bool was_asked_for_ = false;
};

}  // namespace haliflow::runtime
