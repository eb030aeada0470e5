// No method allocates, waits or grows behind the caller's back.

#include "runtime/backend.h"
#include "src/views.h"
#include "tests/contract/subject.h"
#include "tests/support/gate.h"
#include "tests/support/sanitizers.h"
#include "tests/support/usage.h"

namespace haliflow::test {
namespace {

class Resources : public SubjectTest {
 protected:
  /// So that the calling thread does all the work, and counts its allocations.
  Subject make_serial(int variant = Subject::kQuick) const {
    return device().location().is_host() ? Subject(method(), Device::cpu(1), {}, variant)
                                         : make_subject(variant);
  }

  /// Without graphs, early stopping waits for the device.
  static bool may_wait() {
    return method() == "tvl1" && std::getenv("HALIFLOW_NO_GRAPHS") != nullptr;
  }
};
RUN_FOR_EACH_SUBJECT(Resources);

TEST_P(Resources, AThousandCallsAllocateNothingAndNeverWait) {
  for (const int variant : {Subject::kQuick, 0, 1, 2}) {
    Subject subject = make_serial(variant);
    const auto inputs = subject.inputs({24, 18, variant == 1 ? SampleType::u16 : SampleType::u8});
    const Image result = subject.blank_result(inputs[0]);
    subject.enqueue(inputs[0], inputs[1], result);
    const Usage before = usage();
    for (int call = variant == Subject::kQuick ? repeats(1000, 10) : 2; call > 0; --call) {
      subject.enqueue(inputs[0], inputs[1], result);
    }
    const Usage after = usage();
    subject.finish();
    EXPECT_EQ(after.allocations, before.allocations) << "variant " << variant;
    EXPECT_TRUE(after.waits == before.waits || may_wait()) << "variant " << variant;
  }
}

TEST_P(Resources, AreFlatFromFrame100To10000OverManySizes) {
  Subject subject = make_serial();
  const auto inputs = subject.inputs({17, 8});
  const Image result = subject.blank_result(inputs[0]);
  const int scale = result.width() / 17;
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      // Ten clips take turns, which is more sizes than the cache of graphs holds.
      const int width = 17 - frame / repeats(10, 1) % 10;
      subject.enqueue(inputs[0].crop(0, 0, width, 8), inputs[1].crop(0, 0, width, 8),
                      result.crop(0, 0, width * scale, 8 * scale));
      if (frame % 100 == 99) {
        subject.finish();
      }
    }
    subject.finish();
  };
  play(repeats(100, 10));
  const Usage early = usage();
  // Super-resolution takes two frames in a call.
  play(repeats(method() == "superres" ? 5000 : 9900, 20));
  expect_flat_since(early);
}

using GpuResources = Resources;
RUN_FOR_EACH_SUBJECT_ON(GpuResources, "cuda");

TEST_P(GpuResources, ACallFollowsSlowWorkAndAnUploadWithoutWaitingForThem) {
  Subject subject = make_subject();
  const auto inputs = subject.inputs({200, 150});
  const Image expected = subject.compute(inputs);
  const auto memory = device().backend().allocate_pinned(inputs[1].strides().row * 150);
  const MutableImageView pinned(memory.get(), inputs[1].format());
  copy(inputs[1], pinned);
  const Image late = subject.inputs({200, 150}, 1)[1];
  const Image result = subject.blank_result(inputs[0]);

  Gate gate(device(), subject.stream(), !may_wait());
  enqueue_copy(pinned, late, subject.stream());
  subject.enqueue(inputs[0], late, result);
  subject.enqueue(inputs[0], late, result);
  gate.open();
  EXPECT_TRUE(same_bits(result, expected));
}

}  // namespace
}  // namespace haliflow::test
