#include "tools/trial/contest.h"

#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bench/timing.h"
#include "haliflow/haliflow.h"
#include "runtime/stand_in.h"

namespace haliflow::trial {
namespace {

using runtime::StandIn;

/// Of the result's length. Schedules differ only in which products they fuse with sums.
constexpr double kTolerance = 1e-4;
constexpr double kLeastMillisecondsForARound = 4;

Workload workload_called(const std::string& name) {
  const std::vector<Workload> all = workloads();
  const auto found = std::ranges::find(all, name, &Workload::name);
  if (found == all.end()) {
    throw InvalidArgument("there is no workload " + name);
  }
  return *found;
}

auto entry_of(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "haliflow_candidate") : nullptr;
  if (entry == nullptr) {
    throw Error(dlerror());
  }
  return reinterpret_cast<void (*)()>(entry);
}

}  // namespace

Contest::Contest(Device device, const Course& course)
    : device_(std::move(device)),
      workload_(workload_called(course.workload)),
      images_(workload_.render(device_, course.width, course.height)),
      reference_(workload_.prepare(device_, images_)) {}

void Contest::check(const Work& candidate) const {
  ArrayOps ops(device_);
  const double error = ops.distance(candidate.result, reference_.result, Norm::l2) /
                       ops.norm(reference_.result, Norm::l2);
  if (!(error <= kTolerance)) {
    throw Error("its result is wrong, by " + std::to_string(error) + " of the whole");
  }
}

Ratios Contest::compare(const Candidate& candidate, int least_rounds) const {
  const auto entry = entry_of(candidate.library);
  const Work work = workload_.prepare(device_, images_);
  // New memory may be that of the candidate before, with its right result.
  ArrayOps(device_).convert(work.result, work.result, 0, 1);
  const auto time = [&](const Work& timed) {
    return bench::milliseconds_of([&] {
      timed.enqueue();
      Stream().synchronize(device_);
    });
  };
  const auto time_both = [&] {
    // Being watched costs the built-in kernel what standing in costs the candidate.
    std::optional<StandIn> stand_in(std::in_place);
    const double built_in = time(reference_);
    stand_in.emplace(candidate.kernel, entry, candidate.fused_steps, candidate.max_registers);
    const double own = time(work);
    return std::tuple(built_in, own, stand_in->was_asked_for(candidate.kernel));
  };
  if (!std::get<bool>(time_both())) {
    throw Error("at this size the solver does not launch " + candidate.kernel);
  }
  check(work);

  std::vector<double> ratios;
  double spent = 0;
  while (std::cmp_less(ratios.size(), least_rounds) ||
         spent < least_rounds * kLeastMillisecondsForARound) {
    const auto [built_in, own, was_asked_for] = time_both();
    ratios.push_back(own / built_in);
    spent += built_in + own;
  }
  check(work);
  std::ranges::sort(ratios);
  return {ratios[ratios.size() / 2], ratios[ratios.size() * 3 / 4]};
}

}  // namespace haliflow::trial
