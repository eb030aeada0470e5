// haliflow-trial: runs a solver with one of tools/tune's candidates, beside the built-in kernel.

#include <dlfcn.h>

#include <algorithm>
#include <iostream>

#include "bench/timing.h"
#include "haliflow/haliflow.h"
#include "runtime/stand_in.h"
#include "tools/command/program.h"
#include "tools/trial/workloads.h"

namespace haliflow::trial {
namespace {

using runtime::StandIn;

/// Of the result's length. Schedules differ only in which products they fuse with sums.
constexpr double kTolerance = 1e-4;

struct Flags {
  command::DeviceFlags device;
  std::string kernel;
  std::string workload;
  std::string library;
  std::array<int, 2> size = {340, 256};
  int fused_steps = 1;
  int max_registers = 0;
  int rounds = 5;
};

/// Prints the hardware, then the name of the kernel's workload if it has one.
void survey(const Flags& flags) {
  const Device device = flags.device.open();
  std::cout << device.description() << '\n';
  for (const Workload& workload : workloads()) {
    const StandIn watcher(flags.kernel, nullptr, 0, 0);
    workload.prepare(device, workload.render(device, flags.size[0], flags.size[1])).enqueue();
    if (watcher.was_asked_for()) {
      std::cout << workload.name << '\n';
      return;
    }
  }
}

void check_agreement(const Work& candidate, const Work& reference, const Device& device) {
  ArrayOps ops(device);
  const double error = ops.distance(candidate.result, reference.result, Norm::l2) /
                       ops.norm(reference.result, Norm::l2);
  if (!(error <= kTolerance)) {
    throw Error("its result is wrong, by " + std::to_string(error) + " of the whole");
  }
}

/// Prints the solver's time with the candidate over that with the built-in kernel. The two take
/// turns, so that a drift in the machine's speed touches both.
void compare(const Flags& flags) {
  void* library = dlopen(flags.library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "haliflow_candidate") : nullptr;
  if (entry == nullptr) {
    throw Error(dlerror());
  }
  const std::vector<Workload> all = workloads();
  const auto workload = std::ranges::find(all, flags.workload, &Workload::name);
  if (workload == all.end()) {
    throw InvalidArgument("there is no workload " + flags.workload);
  }
  const Device device = flags.device.open();
  const Images images = workload->render(device, flags.size[0], flags.size[1]);
  const Work reference = workload->prepare(device, images);
  const Work candidate = workload->prepare(device, images);
  const auto run = [&](const Work& work) {
    work.enqueue();
    Stream().synchronize(device);
  };
  const auto run_candidate = [&] {
    const StandIn stand_in(flags.kernel, reinterpret_cast<void (*)()>(entry), flags.fused_steps,
                           flags.max_registers);
    run(candidate);
    return stand_in.was_asked_for();
  };
  run(reference);
  if (!run_candidate()) {
    throw Error("at this size the solver does not launch " + flags.kernel);
  }
  check_agreement(candidate, reference, device);

  std::vector<double> ratios(flags.rounds);
  for (double& ratio : ratios) {
    const double built_in = bench::milliseconds_of([&] { run(reference); });
    ratio = bench::milliseconds_of(run_candidate) / built_in;
  }
  check_agreement(candidate, reference, device);
  std::ranges::sort(ratios);
  std::cout << ratios[ratios.size() / 2] << '\n';
}

}  // namespace
}  // namespace haliflow::trial

int main(int argc, char** argv) {
  haliflow::trial::Flags flags;
  return haliflow::command::run_program(
      "haliflow-trial", "Tries a candidate for tools/tune", argc, argv, [&](CLI::App& app) {
        flags.device.add_to(app);
        app.add_option("kernel", flags.kernel)->required();
        app.add_option("--library", flags.library, "The candidate; without it, find a workload");
        app.add_option("--workload", flags.workload);
        app.add_option("--size", flags.size)->delimiter('x');
        app.add_option("--fused-steps", flags.fused_steps);
        app.add_option("--max-registers", flags.max_registers);
        app.add_option("--rounds", flags.rounds)->check(CLI::PositiveNumber);
        app.callback([&] {
          flags.library.empty() ? haliflow::trial::survey(flags) : haliflow::trial::compare(flags);
        });
      });
}
