#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "tests/support/images.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

TEST(Devices, AutoIsTheFirstGpuOrElseTheCpu) {
  const std::vector<Device> all = Device::all();
  EXPECT_EQ(all.front().name(), "cpu");
  EXPECT_EQ(Device::named("auto").name(), all.size() > 1 ? all[1].name() : "cpu");
}

TEST(Devices, AMissingGpuIsAnError) {
  EXPECT_THROW(Device::named("cuda:999"), DeviceError);
}

TEST(Devices, BadNamesAreRefused) {
  for (const char* name : {"gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999", ""}) {
    EXPECT_THAT([&] { Device::named(name); }, is_refused_with("device", "cuda:N")) << name;
  }
  EXPECT_THAT([] { Device::cpu(-1); }, is_refused_with("threads", "-1"));
}

TEST(Cpu, TheThreadCountBoundsTheThreadsAndDoesNotChangeTheBits) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  const auto pair = scenes::render(scenes::typical_scene(700, 120));
  const TvL1Options options{.warps = 2, .epsilon = 0.02};
  // ThreadSanitizer starts a thread of its own with a process's first.
  std::thread([] {}).join();
  const auto before = threads();
  TvL1 serial(Device::cpu(1), options);
  const Image expected = serial.compute(pair.first, pair.second);
  EXPECT_LE(threads(), before);

  TvL1 parallel(Device::cpu(5), options);
  EXPECT_TRUE(same_bits(parallel.compute(pair.first, pair.second), expected));
  EXPECT_GT(threads(), before);
  EXPECT_LE(threads(), before + 4);
}

TEST(Cpu, ASolverWorksInTheChildOfAFork) {
  const auto pair = scenes::render(scenes::typical_scene(200, 150));
  TvL1 solver(Device::cpu(3), TvL1Options::fast());
  const Image expected = solver.compute(pair.first, pair.second);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(same_bits(solver.compute(pair.first, pair.second), expected) ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace haliflow::test
