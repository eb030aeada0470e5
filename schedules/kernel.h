// The base of every generator. It joins an algorithm to the schedule for the target's device.
#pragma once

#include <Halide.h>

#include <string>

#include "schedules/gpu_math.h"
#include "schedules/schedule.h"

namespace haliflow {

template <typename Derived>
class Kernel : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<std::string> tuning{"tuning", ""};

 protected:
  /// Calls the `schedule_gpu` or `schedule_cpu` that takes these stages.
  template <typename Stages>
  void apply_schedule(Stages stages) {
    Schedule schedule(tuning, this->get_target());
    if (this->get_target().has_gpu_feature()) {
      schedule_gpu(stages, schedule);
      use_single_instruction_math(schedule);
    } else {
      schedule_cpu(stages, schedule);
    }
    schedule.install_passes(this->get_pipeline());
  }
};

}  // namespace haliflow
