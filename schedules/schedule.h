// What a schedule works with, besides its kernel's Funcs.
#pragma once

#include <Halide.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace haliflow {

/// A rewrite of the lowered pipeline, for what Halide's directives cannot say.
using Pass = std::function<Halide::Internal::Stmt(const Halide::Internal::Stmt&)>;

class Schedule {
 public:
  /// The kernel's rows of schedules/tables and of schedules/fixed.cmake, as
  /// "name:value,name:value".
  Schedule(const std::string& tuning, const std::string& fixed, const Halide::Target& target);

  /// Declares the values that the tuner may try, and gives the table's. Without one it gives the
  /// first, which is a plain and safe one.
  int tuned(const std::string& name, const std::vector<int>& choices);
  /// Likewise, for a value that the table must have because the solver reads it there.
  int tuned_with_solver(const std::string& name, const std::vector<int>& choices);
  /// Declares a choice between keeping a stage in registers, the plain one, and computing it
  /// wherever it is read.
  bool stores(const std::string& name) { return tuned(name, {1, 0}) != 0; }
  int fixed(const std::string& name) const;
  /// Fails if the table has a value that nothing has declared.
  void check_tuning() const;
  /// A line for each declared name, with its choices.
  std::string space() const;

  /// The floats in one vector of the CPU.
  int lanes() const { return lanes_; }

  void add_pass(Pass pass) { passes_.push_back(std::move(pass)); }
  void install_passes(Halide::Pipeline pipeline) const;

 private:
  std::map<std::string, int> tuning_;
  std::map<std::string, int> fixed_;
  std::map<std::string, std::vector<int>> space_;
  int lanes_;
  std::vector<Pass> passes_;
};

/// The most registers of a GPU thread, which the driver is told. 0 leaves it to the driver.
inline int register_cap(Schedule& schedule) {
  return schedule.tuned("max_registers", {0, 32, 40, 48, 56, 64, 72, 80, 96, 128, 168, 255});
}

/// Fails if the cap would let a block have more registers than a launch allows.
inline void check_registers_fit(int threads, Schedule& schedule) {
  // Warps get their registers four at a time.
  const int counted_threads = (threads + 127) / 128 * 128;
  _halide_user_assert(counted_threads * register_cap(schedule) <= 1 << 16)
      << "The largest block needs more registers than a multiprocessor has\n";
}

}  // namespace haliflow
