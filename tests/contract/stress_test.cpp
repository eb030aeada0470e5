// HALIFLOW_STRESS_SECONDS sets how long this runs, and gives a GPU larger images.

#include <atomic>
#include <barrier>
#include <chrono>
#include <iostream>
#include <thread>

#include "tests/contract/subject.h"
#include "tests/support/gate.h"
#include "tests/support/usage.h"

namespace haliflow::test {
namespace {

constexpr int kThreads = 16;
/// More than a solver keeps graphs for.
constexpr int kSizes = 9;

/// What one thread computes, with the results that it gave alone.
class Task {
 public:
  Task(const Device& device, int thread, int unit)
      : device_(device), stream_(device), thread_(thread), subject_(make_subject(stream_)) {
    // The largest comes first, so that no workspace grows later.
    for (int size = kSizes; size > 0; --size) {
      inputs_.push_back(subject_.inputs({4 * unit * size + thread, 3 * unit * size + 5,
                                         size % 3 == 0 ? SampleType::u16 : SampleType::u8},
                                        size));
      expected_.push_back(subject_.compute(inputs_.back()));
    }
  }

  void check(int size) { compare(subject_.compute(inputs_[size]), size); }
  /// With a solver that is made for this call, on the stream of `host`.
  void check_afresh(int size, const Task& host) const {
    compare(make_subject(host.stream_).compute(inputs_[size]), size);
  }

 private:
  const char* method() const { return kSubjects[thread_ % kSubjects.size()]; }

  void compare(const Image& result, int size) const {
    EXPECT_TRUE(same_bits(result, expected_[size])) << method() << " of thread " << thread_;
  }

  /// Each method has two threads, with different options.
  Subject make_subject(const Stream& stream) const {
    return {method(), device_, stream, thread_ < 8 ? 0 : 1 + thread_ % 2};
  }

  Device device_;
  Stream stream_;
  int thread_;
  Subject subject_;
  std::vector<std::array<Image, 2>> inputs_;
  std::vector<Image> expected_;
};

class Stress : public DeviceTest {
 protected:
  Usage report(std::int64_t compared) const {
    const Usage now = usage();
    std::cout << "after " << compared << " results: " << (now.host_bytes >> 10)
              << " KiB on the host";
    if (!device().location().is_host()) {
      const runtime::ContextScope scope(
          static_cast<runtime::CudaBackend&>(device().backend()).context());
      std::size_t free = 0;
      std::size_t total = 0;
      driver_function<decltype(cuMemGetInfo)>("cuMemGetInfo_v2")(&free, &total);
      std::cout << ", " << (now.gpu_bytes >> 10) << " KiB in " << now.gpu_objects
                << " objects on the GPU (" << ((total - free) >> 20)
                << " MiB with the driver's own and other processes')";
    }
    std::cout << std::endl;
    return now;
  }
};
RUN_ON_EACH_DEVICE(Stress);

TEST_P(Stress, SixteenThreadsOfMixedMethodsGiveTheirSerialResultsInFlatMemory) {
  using Clock = std::chrono::steady_clock;
  const char* asked = std::getenv("HALIFLOW_STRESS_SECONDS");
  const std::chrono::duration<double> duration(asked != nullptr ? std::stod(asked) : 0.2);
  // Memory is printed after each, which tells a leak from a pool that fills. The first warms the
  // driver's and the heap's own pools.
  const int parts = asked != nullptr ? 10 : 2;
  watch(device());
  std::vector<Task> tasks;
  for (int thread = 0; thread < kThreads; ++thread) {
    tasks.emplace_back(device(), thread, asked != nullptr && GetParam() == "cuda" ? 18 : 1);
  }

  std::atomic<std::int64_t> compared = 0;
  std::barrier rest(kThreads + 1);
  const auto work = [&](int thread) {
    Task& own = tasks[thread];
    std::mt19937 random(thread);
    for (int part = 0; part < parts; ++part) {
      const auto end = Clock::now() + duration * (part == 0 ? 0.1 : 0.9 / (parts - 1));
      do {
        const int size = uniform(random, 0, kSizes - 1);
        if (uniform(random, 0, 7) > 0) {
          own.check(size);
        } else {
          tasks[uniform(random, 0, kThreads - 1)].check_afresh(size, own);
        }
        ++compared;
      } while (Clock::now() < end);
      // The solver then holds the same graphs each time that memory is measured.
      for (int size = 0; size < kSizes; ++size, ++compared) {
        own.check(size);
      }
      rest.arrive_and_wait();
      rest.arrive_and_wait();
    }
  };
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back(work, thread);
  }
  Usage start;
  for (int part = 0; part < parts; ++part) {
    rest.arrive_and_wait();
    const Usage now = report(compared);
    if (part == 0) {
      start = now;
    } else if (part == parts - 1) {
      // Each thread's allocator keeps a cache.
      expect_flat_since(start, kThreads << 18);
    }
    rest.arrive_and_wait();
  }
}

}  // namespace
}  // namespace haliflow::test
