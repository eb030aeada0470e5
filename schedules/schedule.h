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
  /// `tuning` is the kernel's row of schedules/tuning.cmake, as "name:value,name:value".
  Schedule(const std::string& tuning, const Halide::Target& target);

  int tuned(const std::string& name) const;
  /// The floats in one vector of the CPU.
  int lanes() const { return lanes_; }

  void add_pass(Pass pass) { passes_.push_back(std::move(pass)); }
  void install_passes(Halide::Pipeline pipeline) const;

 private:
  std::map<std::string, int> tuning_;
  int lanes_;
  std::vector<Pass> passes_;
};

}  // namespace haliflow
