#include "runtime/cuda/cuda_queue.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "generated/loop_control.h"
#include "haliflow/error.h"
#include "runtime/cuda/tile_shape.h"
#include "runtime/float_mode.h"
#include "runtime/padding.h"

namespace haliflow::runtime {
namespace {

constexpr std::size_t kMostGraphs = 8;

static_assert(sizeof(LoopState) == 24 && offsetof(LoopState, residuals) == 8,
              "kLoopControlPtx knows this layout");

/// Calls a function when it goes, by return or by exception.
template <typename Function>
struct Finally {
  ~Finally() { function(); }
  Function function;
};

template <typename Function>
Finally(Function) -> Finally<Function>;

}  // namespace

CudaQueue::CudaQueue(CudaBackend& backend)
    : Queue(backend),
      backend_(backend),
      context_(backend.context()),
      avoids_graphs_(std::getenv("HALIFLOW_NO_GRAPHS") != nullptr) {
  const ContextScope scope(context_);
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "create an event");
  finished_.reset(event, driver().cuEventDestroy);
}

CudaQueue::~CudaQueue() {
  release_memory_users();
}

void CudaQueue::run(const Stream& stream, const Work& work) {
  // The kernels' parameters are computed on the host.
  const KernelFloatMode float_mode;
  const ContextScope scope(context_);
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  check(driver().cuStreamIsCapturing(cuda_stream(stream), &capture), "use the stream");
  if (capture != CU_STREAM_CAPTURE_STATUS_NONE) {
    throw InvalidArgument("stream is being captured; a solver launches graphs of its own");
  }
  check(driver().cuStreamWaitEvent(cuda_stream(stream), finished_.get(), 0), "use the stream");
  // Launches made before a failure use the workspace too.
  const Finally mark{[&] { driver().cuEventRecord(finished_.get(), cuda_stream(stream)); }};
  prepare(stream);
  work();
}

void CudaQueue::run_on_sole_stream(const Stream& stream, const Work& work) {
  const KernelFloatMode float_mode(KernelFloatMode::kKeepingDenormals);
  const ContextScope scope(context_);
  use(stream);
  work();
}

void CudaQueue::zero(void* data, std::size_t bytes) {
  if (recording_ != nullptr) {
    recording_->add_zero(data, bytes);
  } else {
    check(driver().cuMemsetD32Async(device_pointer(data), 0, bytes / 4, cuda_stream(stream())),
          "clear GPU memory");
  }
}

void CudaQueue::repeat(const Loop& loop, const Work& trip) {
  if (recording_ == nullptr) {
    Queue::repeat(loop, trip);
    return;
  }
  recording_->add_loop([&](CUgraphConditionalHandle condition) {
    trip();
    const LoopState* state = loop_state();
    Loop limits = loop;
    std::array<void*, 5> arguments = {&condition, &state, &limits.stop_residual,
                                      &limits.steps_per_trip, &limits.max_steps};
    issue({.ptx = kLoopControlPtx, .entry = kLoopControlEntry, .arguments = arguments.data()}, {});
  });
}

Array CudaQueue::replay(const GraphKey& key, const std::function<Array()>& work) {
  if (avoids_graphs_) {
    return work();
  }
  if (const auto known = std::ranges::find(replays_, key, &Replay::key); known != replays_.end()) {
    replays_.splice(replays_.begin(), replays_, known);
  } else {
    Graph graph(context_, backend_.starts_early());
    recording_ = &graph;
    const Finally stop{[&] { recording_ = nullptr; }};
    const Array result = work();
    replays_.push_front({key, std::move(graph), result});
    // The driver keeps a graph that is still running until it ends.
    if (replays_.size() > kMostGraphs) {
      replays_.pop_back();
    }
  }
  replays_.front().graph.launch(cuda_stream(stream()));
  return replays_.front().result;
}

void CudaQueue::release_memory_users() noexcept {
  const ContextScope scope(context_);
  driver().cuEventSynchronize(finished_.get());
  replays_.clear();
}

int CudaQueue::launch_on_gpu(const GpuLaunch& launch) noexcept {
  try {
    if (launch.shared_bytes > kMostSharedBytes) {
      throw Error("a kernel needs more shared memory than a T4 has");
    }
    issue(launch, traits());
    return 0;
  } catch (...) {
    defer_exception();
    return halide_error_code_device_run_failed;
  }
}

std::array<int, 2> CudaQueue::tile_threads(const TileRequest& request) noexcept {
  return best_tile_threads(request, backend_.multiprocessors());
}

void CudaQueue::issue(const GpuLaunch& launch, const KernelTraits& kernel) {
  CUfunction function = backend_.function(launch, kernel);
  if (recording_ != nullptr) {
    recording_->add_kernel(function, launch);
    return;
  }
  const auto& [blocks_x, blocks_y, blocks_z] = launch.blocks;
  const auto& [threads_x, threads_y, threads_z] = launch.threads;
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig shape{blocks_x,
                             blocks_y,
                             blocks_z,
                             threads_x,
                             threads_y,
                             threads_z,
                             launch.shared_bytes,
                             cuda_stream(stream()),
                             &early,
                             backend_.starts_early() ? 1U : 0U};
  check(driver().cuLaunchKernelEx(&shape, function, launch.arguments, nullptr), "launch a kernel");
}

}  // namespace haliflow::runtime
