// A clear error or a clean finish, and the process goes on.

#include <optional>

#include "runtime/backend.h"
#include "tests/contract/subject.h"
#include "tests/support/gate.h"
#include "tests/support/sanitizers.h"
#include "tests/support/usage.h"

namespace haliflow::test {
namespace {

using testing::HasSubstr;

/// Whether `work` ran short. If so it must have said so, and otherwise it must have succeeded.
bool runs_short(int spared, const std::function<void()>& work) {
  const Shortage shortage(spared);
  try {
    work();
    EXPECT_FALSE(shortage.has_struck()) << "the failure was hidden";
  } catch (const OutOfMemory& error) {
    EXPECT_THAT(error.what(), testing::ContainsRegex("needs [0-9]+ MiB on|: out of memory"));
  }
  return shortage.has_struck();
}

/// The GPU's sanitizers have no time for every step.
int step_size() {
  return is_under_gpu_sanitizer() ? 7 : 1;
}

using Faults = SubjectTest;
RUN_FOR_EACH_SUBJECT(Faults);

// It comes first, since a process loads each kernel once.
TEST_P(Faults, MemoryMayRunOutWhileKernelsAreLoaded) {
  const Subject model = make_subject();
  const auto inputs = model.inputs({18, 16});
  const Image result = model.blank_result(inputs[0]);
  const auto first_call = [&] {
    Subject subject = make_subject();
    subject.enqueue(inputs[0], inputs[1], result);
    subject.finish();
  };
  // Each step is taken twice, as what stays loaded moves the later ones up.
  for (int tries = 0; runs_short(tries / 2, first_call); tries += step_size()) {
  }
  EXPECT_TRUE(same_bits(result, make_subject().compute(inputs)));
}

TEST_P(Faults, MemoryMayRunOutAtEachStepOfMakingUsingAndGrowingASolver) {
  Subject model = make_subject();
  // The wider samples have a workspace of their own.
  const std::array cases = {model.inputs({18, 16}), model.inputs({40, 24, SampleType::u16})};
  const std::array expected = {model.compute(cases[0]), model.compute(cases[1])};
  const std::array results = {model.blank_result(cases[0][0]), model.blank_result(cases[1][0])};
  const Usage before = usage();
  std::optional<Subject> subject;
  const auto work = [&] {
    subject.emplace(make_subject());
    for (int i = 0; i < 2; ++i) {
      subject->enqueue(cases[i][0], cases[i][1], results[i]);
    }
  };
  int step = 0;
  for (; runs_short(step, work); step += step_size()) {
    for (int i = 0; subject && i < 2; ++i) {
      ASSERT_TRUE(same_bits(subject->compute(cases[i]), expected[i])) << "step " << step;
    }
    subject.reset();
  }
  subject.reset();
  EXPECT_GT(step, 0);
  EXPECT_EQ(usage().gpu_objects, before.gpu_objects);
}

using FlowFaults = SubjectTest;
RUN_FOR_EACH_METHOD(FlowFaults);

TEST_P(FlowFaults, AVideoGoesOnFromItsLastFrameAfterMemoryRanOut) {
  const Subject model = make_subject();
  const auto frames = model.inputs({18, 16});
  const Image next(model.inputs({18, 16, SampleType::u16}, 1)[0], device().location());
  const Image expected = make("fast").compute(frames[1], next);
  for (int step = 0;; step += step_size()) {
    FlowSolver solver = make("fast");
    solver.compute(frames[0], frames[1]);
    if (!runs_short(step, [&] { solver.compute_next(next); })) {
      EXPECT_GT(step, 1);
      break;
    }
    const Image flow = solver.compute_next(next);
    ASSERT_TRUE(same_bits(flow, expected)) << step;
  }
}

using BlockingFaults = DeviceTest;
RUN_ON_EACH_DEVICE(BlockingFaults);

TEST_P(BlockingFaults, NoResultIsFreedUnderAKernelWhenMemoryRunsOut) {
  watch(device());
  Csbp matcher(device(), {.disparities = 8, .iterations = 1});
  const auto pair = Subject("stereo", device(), {}).inputs({18, 16});
  const Image expected = matcher.compute(pair[0], pair[1]).valid;
  for (int step = 0; runs_short(step, [&] { matcher.compute(pair[0], pair[1]); }); ++step) {
    ASSERT_TRUE(same_bits(matcher.compute(pair[0], pair[1]).valid, expected)) << step;
  }
}

TEST_P(BlockingFaults, AClipGoesOnFromThePushOrPullThatRanOutOfMemory) {
  watch(device());
  const auto frames = Subject("superres", device(), {}).inputs({18, 16});
  std::vector<Image> results;
  // The shortage strikes in one call, which is then made again.
  const auto enlarge = [&](int failing_call, int spared) {
    BtvL1 solver(device(), {.scale = 2,
                            .iterations = 1,
                            .radius = 1,
                            .flow = FarnebackOptions{.reduced_levels = 0, .iterations = 1}});
    const std::function<void()> pull = [&] { results.push_back(solver.pull().value()); };
    const std::vector<std::function<void()>> calls = {[&] { solver.push(frames[0]); },
                                                      [&] { solver.push(frames[1]); }, pull,
                                                      [&] { solver.flush(); }, pull};
    results.clear();
    bool has_run_short = false;
    for (int call = 0; call < std::ssize(calls); ++call) {
      has_run_short |= call == failing_call && runs_short(spared, calls[call]);
      if (call != failing_call || has_run_short) {
        calls[call]();
      }
    }
    return has_run_short;
  };
  enlarge(-1, 0);
  const std::vector<Image> expected = results;
  for (int call = 0; call < 3; ++call) {
    int step = 0;
    for (; enlarge(call, step); step += step_size()) {
      ASSERT_TRUE(same_bits(results.at(0), expected[0]) && same_bits(results.at(1), expected[1]))
          << "call " << call << ", step " << step;
    }
    EXPECT_GT(step, 0);
  }
}

TEST_P(BlockingFaults, AHopelessRequestIsRefusedWithItsSize) {
  if (device().location().is_host() && is_under_any_sanitizer()) {
    GTEST_SKIP() << "a sanitizer's allocator ends the process instead";
  }
  EXPECT_THAT(
      [&] { device().backend().allocate(std::size_t{1} << 50); },
      testing::ThrowsMessage<OutOfMemory>(HasSubstr("1073741824 MiB on " + device().name())));
}

using GpuFaults = SubjectTest;
RUN_FOR_EACH_SUBJECT_ON(GpuFaults, "cuda");

TEST_P(GpuFaults, AHostPointerSaidToBeOnTheGpuIsRefused) {
  Subject subject = make_subject();
  const auto inputs = subject.inputs({40, 24});
  const Image expected = subject.compute(inputs);
  const std::array<Image, 3> images = {inputs[0], inputs[1], subject.blank_result(inputs[0])};
  for (int i = 0; i < 3; ++i) {
    const Image on_host(images[i], Location::host());
    std::array<MutableImageView, 3> views = {images[0], images[1], images[2]};
    views[i] = {on_host.data(), on_host.format(), device().location()};
    EXPECT_THAT([&] { subject.enqueue(views[0], views[1], views[2]); },
                is_refused_with("said to be on " + device().name(), "pointer"))
        << "image " << i;
    views[i] = {images[i].data(), on_host.format(), Location::cuda(99)};
    EXPECT_THAT([&] { subject.enqueue(views[0], views[1], views[2]); },
                is_refused_with("cuda:99", device().name()));
  }
  EXPECT_TRUE(same_bits(subject.compute(inputs), expected));
}

TEST_P(GpuFaults, ASolverMayGoWithWorkQueued) {
  Subject model = make_subject();
  const auto inputs = model.inputs({200, 150});
  const Image expected = model.compute(inputs);
  const Image result = model.blank_result(inputs[0]);
  std::optional<Subject> subject(std::in_place, method(), device(), model.stream());
  subject->compute(inputs);

  Gate gate(device(), model.stream(), false);
  subject->enqueue(inputs[0], inputs[1], result);
  subject.reset();
  gate.open();
  EXPECT_TRUE(same_bits(result, expected));
}

}  // namespace
}  // namespace haliflow::test
