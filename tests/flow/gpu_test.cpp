// Streams, and what else only a GPU has.

#include "runtime/cuda/cuda_backend.h"
#include "tests/support/gate.h"
#include "tests/support/images.h"
#include "tests/support/methods.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {
namespace {

class Gpu : public MethodTest {
 protected:
  Image on_gpu(const ImageView& image) const { return {image, device().location()}; }
  Image blank_flow() const { return on_gpu(uniform_flow(200, 150, 0, 0)); }

  const scenes::Pair pair_ = scenes::render(scenes::typical_scene(200, 150));
};
RUN_FOR_EACH_METHOD_ON(Gpu, "cuda");

TEST_P(Gpu, AgreesWithTheCpu) {
  for (const char* name : kPresets) {
    const auto flow_on = [&](const Device& where) {
      return make_solver(method(), name, where).compute(pair_.first, pair_.second);
    };
    EXPECT_LT(distance(flow_on(device()), flow_on(Device::cpu())), 0.01) << name;
  }
}

TEST_P(Gpu, TheResultLivesWhereTheFirstImageDoes) {
  FlowSolver solver = make();
  const Image from_gpu = solver.compute(on_gpu(pair_.first), pair_.second);
  const Image from_host = solver.compute(pair_.first, on_gpu(pair_.second));
  EXPECT_EQ(from_gpu.location(), device().location());
  EXPECT_TRUE(from_host.location().is_host());
  EXPECT_TRUE(same_bits(from_gpu, from_host));
}

TEST_P(Gpu, OneSolversCallsOnSeveralStreamsTakeTurns) {
  FlowSolver solver = make("opencv");
  const std::vector<Image> images = {on_gpu(pair_.first), on_gpu(pair_.second)};
  const std::vector<Image> expected = {solver.compute(images[0], images[1]),
                                       solver.compute(images[1], images[0])};
  std::vector<std::pair<Stream, Image>> calls = {{Stream(), blank_flow()}};
  while (calls.size() < 6) {
    calls.emplace_back(Stream(device()), blank_flow());
  }
  for (std::size_t i = 0; i < calls.size(); ++i) {
    solver.enqueue(images[i % 2], images[1 - i % 2], calls[i].second, calls[i].first);
  }
  for (std::size_t i = 0; i < calls.size(); ++i) {
    calls[i].first.synchronize(device());
    EXPECT_TRUE(same_bits(calls[i].second, expected[i % 2])) << "call " << i;
  }
}

TEST_P(Gpu, RefusesAStreamThatIsBeingCaptured) {
  FlowSolver solver = make();
  const Image flow = blank_flow();
  const Stream stream(device());
  const auto begin = driver_function<decltype(cuStreamBeginCapture)>("cuStreamBeginCapture_v2");
  const auto end = driver_function<decltype(cuStreamEndCapture)>("cuStreamEndCapture");
  ASSERT_EQ(begin(runtime::cuda_stream(stream), CU_STREAM_CAPTURE_MODE_GLOBAL), CUDA_SUCCESS);
  EXPECT_THAT([&] { solver.enqueue(pair_.first, pair_.second, flow, stream); },
              is_refused_with("captured"));
  CUgraph graph = nullptr;
  ASSERT_EQ(end(runtime::cuda_stream(stream), &graph), CUDA_SUCCESS);
  runtime::driver().cuGraphDestroy(graph);
}

}  // namespace
}  // namespace haliflow::test
