#pragma once

#include <compare>
#include <string>

#include "haliflow/device.h"
#include "tools/trial/workloads.h"

namespace haliflow::trial {

struct Course {
  std::string workload;
  int width = 0;
  int height = 0;

  auto operator<=>(const Course&) const = default;
};

struct Candidate {
  /// The row of the tables that it is for.
  std::string kernel;
  /// The path of a shared library that has `haliflow_candidate`.
  std::string library;
  int fused_steps = 1;
  int max_registers = 0;
};

/// Of the workload's time with a candidate, over that with the built-in kernel.
struct Ratios {
  double median = 0;
  double upper_quartile = 0;
};

/// One workload at one size, with the result of the built-in kernels.
class Contest {
 public:
  Contest(Device device, const Course& course);

  /// The two take turns, so that a drift in the machine's speed touches both. A short workload
  /// gets more rounds. Throws if the candidate's result is wrong.
  Ratios compare(const Candidate& candidate, int least_rounds) const;

 private:
  void check(const Work& candidate) const;

  Device device_;
  Workload workload_;
  Images images_;
  Work reference_;
};

}  // namespace haliflow::trial
