// haliflow-trial: runs solvers with tools/tune's candidates, beside the built-in kernels.

#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>

#include "haliflow/haliflow.h"
#include "runtime/stand_in.h"
#include "tools/command/program.h"
#include "tools/trial/contest.h"

namespace haliflow::trial {
namespace {

/// Large enough for the kernels of both small and large levels.
constexpr int kSurveyWidth = 640;
constexpr int kSurveyHeight = 480;

/// Prints the hardware, then each kernel that has a workload, with the first.
void survey(const Device& device, std::vector<std::string> kernels) {
  std::cout << device.description() << '\n';
  for (const Workload& workload : workloads()) {
    if (kernels.empty()) {
      return;
    }
    const Images images = workload.render(device, kSurveyWidth, kSurveyHeight);
    // Preparing launches array kernels of its own, which are not timed.
    const Work work = workload.prepare(device, images);
    const runtime::StandIn watcher;
    work.enqueue();
    std::erase_if(kernels, [&](const std::string& kernel) {
      return watcher.was_asked_for(kernel) && std::cout << kernel << ' ' << workload.name << '\n';
    });
  }
}

/// Answers each line of the input with one. A process takes longer to start than most trials.
void serve(const Device& device) {
  std::map<Course, Contest> contests;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream fields(line);
    Course course;
    Candidate candidate;
    int rounds = 0;
    if (!(fields >> course.workload >> course.width >> course.height >> candidate.kernel >>
          candidate.library >> candidate.fused_steps >> candidate.max_registers >> rounds) ||
        rounds < 1) {
      throw InvalidArgument("this is not a request of tools/tune: " + line);
    }
    std::erase_if(contests,
                  [&](const auto& kept) { return kept.first.workload != course.workload; });
    const Contest& contest = contests.try_emplace(course, device, course).first->second;
    const Ratios ratios = contest.compare(candidate, rounds);
    std::cout << ratios.median << ' ' << ratios.upper_quartile << std::endl;
  }
}

}  // namespace
}  // namespace haliflow::trial

int main(int argc, char** argv) {
  haliflow::command::DeviceFlags device;
  std::vector<std::string> kernels;
  return haliflow::command::run_program(
      "haliflow-trial", "Tries candidates for tools/tune", argc, argv, [&](CLI::App& app) {
        device.add_to(app);
        app.add_option("--survey", kernels, "Find the workloads of these kernels, and end");
        app.callback([&] {
          kernels.empty() ? haliflow::trial::serve(device.open())
                          : haliflow::trial::survey(device.open(), kernels);
        });
      });
}
