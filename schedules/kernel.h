// The base of every generator. It joins an algorithm to the schedule for the target's device.
#pragma once

#include <Halide.h>

#include <iostream>
#include <string>

#include "schedules/estimates.h"
#include "schedules/gpu_math.h"
#include "schedules/schedule.h"

namespace haliflow {

template <typename Derived>
class Kernel : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<std::string> tuning{"tuning", ""};
  Halide::GeneratorParam<std::string> fixed_values{"fixed", ""};
  /// For the tuner.
  Halide::GeneratorParam<bool> prints_space{"prints_space", false};

 protected:
  /// Calls the `schedule_gpu` or `schedule_cpu` that takes these stages.
  template <typename Stages>
  void apply_schedule(Stages stages) {
    if (this->using_autoscheduler()) {
      estimate_sizes(this->get_pipeline());
      return;
    }
    Schedule schedule = make_schedule();
    if (this->get_target().has_gpu_feature()) {
      register_cap(schedule);
      schedule_gpu(stages, schedule);
      use_single_instruction_math(schedule);
    } else {
      schedule_cpu(stages, schedule);
    }
    schedule.check_tuning();
    if (prints_space) {
      std::cout << schedule.space();
    }
    schedule.install_passes(this->get_pipeline());
  }

  Schedule make_schedule() const { return {tuning, fixed_values, this->get_target()}; }
};

}  // namespace haliflow
