#include <latch>
#include <thread>

#include "src/io/frame_folder.h"
#include "tests/contract/subject.h"
#include "tests/driver/fixture.h"

namespace haliflow::test {
namespace {

/// A solver with work queued.
struct Busy {
  Busy(const char* method, const Device& device)
      : subject(method, device, Stream(device)),
        inputs(subject.inputs({40, 30})),
        result(subject.blank_result(inputs[0])) {
    subject.enqueue(inputs[0], inputs[1], result);
  }

  /// Returns false once the driver has stopped.
  bool work() try {
    subject.compute(inputs);
    return !io::is_named_as_flow("frame.png");
  } catch (const DeviceError&) {
    return false;
  }

  Subject subject;
  std::array<Image, 2> inputs;
  Image result;
};

/// Made before the driver and the library's own statics, and so destroyed after them.
struct Statics {
  ~Statics() {
    for (Busy& busy : solvers) {
      busy.work();
    }
  }

  std::vector<Busy> solvers;
} statics;

class Exit : public ProcessTest, public testing::WithParamInterface<std::string> {};
RUN_ON_EACH_DEVICE(Exit);

TEST_P(Exit, IsCleanWithStaticAndLeakedSolversAndBusyThreads) {
  if (GetParam() == "cuda" && Device::best().location().is_host()) {
    GTEST_SKIP() << "there is no usable GPU";
  }
  if (!is_alone()) {
    expect_passes(own_name());
    return;
  }
  static auto& leaked = *new std::vector<Busy>;
  static auto& started = *new std::latch(kSubjects.size());
  const Device device = Device::named(GetParam(), 2);
  for (const char* method : kSubjects) {
    statics.solvers.emplace_back(method, device);
    leaked.emplace_back(method, device);
    std::thread([method, device] {
      Busy busy(method, device);
      started.count_down();
      while (busy.work()) {
      }
    }).detach();
  }
  started.wait();
  EXPECT_TRUE(statics.solvers.front().work());
}

}  // namespace
}  // namespace haliflow::test
