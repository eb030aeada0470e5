#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/kernel.h"

namespace haliflow::runtime {

/// While it lives, this thread's solvers launch a tuner's candidate in place of the kernels of one
/// row of the tables. A solver that has run with it must never run without it, since it keeps its
/// graphs.
class StandIn {
 public:
  /// `run` has the kernel's arguments. With no row, kernels are only watched.
  explicit StandIn(std::string row = {}, void (*run)() = nullptr, int fused_steps = 1,
                   int max_registers = 0)
      : row_(std::move(row)), run_(run), fused_steps_(fused_steps), max_registers_(max_registers) {
    current_ = this;
  }
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() { current_ = nullptr; }

  static StandIn* of_this_thread() { return current_; }
  bool was_asked_for(std::string_view row) const { return asked_for_.contains(row); }

  template <typename Function>
  Variant<Function> choose(Variant<Function> variant) {
    if (is_asked_for(variant.row)) {
      variant.run = reinterpret_cast<Function*>(run_);
      variant.traits.fused_steps = fused_steps_;
      // A row that kernels share has a fixed cap, or none.
      if (std::string_view(variant.name) == row_) {
        variant.traits.max_registers = max_registers_;
      }
    }
    return variant;
  }

 private:
  /// Out of line, since every launch has a copy of `choose`.
  [[gnu::noinline]] bool is_asked_for(const char* row) {
    return *asked_for_.emplace(row).first == row_;
  }

  static inline thread_local StandIn* current_ = nullptr;

  std::string row_;
  void (*run_)();
  int fused_steps_;
  int max_registers_;
  std::set<std::string_view> asked_for_;
};

}  // namespace haliflow::runtime
