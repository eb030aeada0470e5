// The GPU's paths without a GPU, and machines that are not fit for them.

#include <dlfcn.h>

#include "tests/contract/subject.h"
#include "tests/driver/fixture.h"

namespace haliflow::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class FakeDriver : public ProcessTest {
 protected:
  void SetUp() override {
    if (!fs::exists(folder_)) {
      GTEST_SKIP() << folder_ << " was not copied with this program";
    }
    use(folder_);
    const auto frames = Subject("tvl1", Device::cpu(1), {}).inputs({200, 150});
    fs::create_directory(path("clip"));
    write_image(path("clip/0.png"), frames[0]);
    write_image(path("clip/1.png"), frames[1]);
  }

  void use(const fs::path& folder, const std::string& machine = "") {
    setenv("DRIVER", folder.c_str(), 1);
    environment_ = R"(LD_LIBRARY_PATH="$DRIVER${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" )" + machine;
  }

  /// Asking for the GPU says why not, and `auto` takes the CPU.
  void expect_no_gpu(const std::string& cause) const {
    const Outcome refused = run(kFlow + "--device cuda");
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.errors, testing::MatchesRegex("haliflow: [^\n]*" + cause + "[^\n]*\n"));
    EXPECT_FALSE(fs::exists(path("out.flo")));
    ASSERT_EQ(run(kFlow + "--device auto").status, 0);
    EXPECT_TRUE(
        same_bits(read_flow(path("out.flo")),
                  Farneback(Device::cpu(), FarnebackOptions::fast())
                      .compute(read_image(path("clip/0.png")), read_image(path("clip/1.png")))));
    fs::remove(path("out.flo"));
  }

  const std::string kFlow =
      "flow clip/0.png clip/1.png -o out.flo --method farneback --preset fast ";
  const fs::path folder_ = this_program().parent_path() / "fake-driver";
};

TEST_F(FakeDriver, PassesTheTestsOfFaults) {
  expect_passes("*Faults.*cuda");
}

TEST_F(FakeDriver, PassesTheTestsOfFaultsWithoutGraphs) {
  environment_ += "HALIFLOW_NO_GRAPHS=1";
  expect_passes("Faults.*cuda");
}

TEST_F(FakeDriver, PassesTheTestsOfResources) {
  expect_passes("*Resources.*cuda");
}

TEST_F(FakeDriver, PassesTheTestsOfThreadsAndExit) {
  expect_passes("Stress.*cuda:Exit.*cuda");
}

TEST_F(FakeDriver, ADriverThatCannotBeLoadedIsNamedWithTheCause) {
  save("broken", "libcuda.so.1");
  use(path(""));
  expect_no_gpu("driver.*libcuda.so.1: file too short");
}

TEST_F(FakeDriver, AnOldDriverIsRefusedByItsVersionOrItsFunctions) {
  use(folder_, "FAKE_CUDA_VERSION=12020");
  expect_no_gpu("driver is for CUDA 12.2.*12.4");
  // Any other library lacks them.
  Dl_info other{};
  ASSERT_NE(dladdr(dlsym(RTLD_DEFAULT, "zlibVersion"), &other), 0);
  fs::create_symlink(other.dli_fname, path("libcuda.so.1"));
  use(path(""));
  expect_no_gpu("driver lacks cu.*12.4");
}

TEST_F(FakeDriver, NoGpuOrAnOldOneIsRefusedAndANewerOneIsFound) {
  use(folder_, "FAKE_CUDA_GPUS=");
  expect_no_gpu("no CUDA-capable device");
  use(folder_, "FAKE_CUDA_GPUS=6");
  expect_no_gpu("cuda:0 .*capability 6.0.* too old.*7.0");
  use(folder_, "FAKE_CUDA_GPUS=67");
  EXPECT_THAT(run("devices").output,
              testing::AllOf(HasSubstr("cuda:1"), testing::Not(HasSubstr("cuda:0"))));
}

TEST_F(FakeDriver, ABadDeviceNumberIsToldTheCount) {
  use(folder_, "FAKE_CUDA_GPUS=99");
  EXPECT_EQ(run(kFlow + "--device cuda:2").errors,
            "haliflow: there is no device cuda:2: this machine has 2 GPUs\n");
}

TEST_F(FakeDriver, EachCommandSaysHowMuchMemoryItLacksAndWritesNothing) {
  write_flow(path("still.flo"), uniform_flow(200, 150, 0, 0));
  use(folder_, "FAKE_CUDA_BYTES=200000");
  for (const char* work : {"flow clip/0.png clip/1.png -o out/a.flo",
                           "stereo clip/0.png clip/1.png --disparities 8 -o out/a.pfm",
                           "warp clip/0.png still.flo -o out/a.png", "superres clip -o out",
                           "extract clip -s=1 -st=flo -o=out"}) {
    fs::create_directory(path("out"));
    const Outcome outcome = run(work + std::string(" --device cuda"));
    EXPECT_EQ(outcome.status, 1) << work;
    EXPECT_THAT(outcome.errors, testing::ContainsRegex("^haliflow: .*needs [0-9]+ MiB on cuda:0"));
    fs::remove_all(path("out/.haliflow"));
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path("out"))) {
      EXPECT_TRUE(entry.is_directory()) << entry;
    }
  }
}

}  // namespace
}  // namespace haliflow::test
