#pragma once

#include <list>
#include <memory>

#include "runtime/cuda/cuda_backend.h"
#include "runtime/cuda/graph.h"
#include "runtime/queue.h"

namespace haliflow::runtime {

/// Sends each launch to the caller's stream or, inside `replay`, to a graph.
class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(CudaBackend& backend);
  ~CudaQueue() override;

  void run(const Stream& stream, const Work& work) override;
  void run_on_sole_stream(const Stream& stream, const Work& work) override;
  void zero(void* data, std::size_t bytes) override;
  void repeat(const Loop& loop, const Work& trip) override;
  Array replay(const GraphKey& key, const std::function<Array()>& work) override;
  void release_memory_users() noexcept override;

 private:
  struct Replay {
    GraphKey key;
    Graph graph;
    Array result;
  };

  int launch_on_gpu(const GpuLaunch& launch) noexcept override;
  std::array<int, 2> tile_threads(const TileRequest& request) noexcept override;
  void issue(const GpuLaunch& launch, const KernelTraits& kernel);

  CudaBackend& backend_;
  CUcontext context_;
  /// HALIFLOW_NO_GRAPHS, for profilers and sanitizers.
  bool avoids_graphs_;
  /// Follows this queue's last work, on whichever stream that was.
  std::shared_ptr<CUevent_st> finished_;
  /// The most recently used first.
  std::list<Replay> replays_;
  Graph* recording_ = nullptr;
};

}  // namespace haliflow::runtime
