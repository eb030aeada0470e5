// CUDA graphs, built node by node. Capturing would not work on the null stream, and would disturb
// the application's other threads.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "runtime/cuda/driver.h"
#include "runtime/kernel_host.h"

namespace haliflow::runtime {

/// A chain of nodes, each after the one before. The context must be current while it is used.
class Graph {
 public:
  /// With `starts_early`, every kernel must begin by waiting for the one before.
  Graph(CUcontext context, bool starts_early);

  void add_kernel(CUfunction function, const GpuLaunch& launch);
  void add_zero(void* data, std::size_t bytes);
  /// The nodes that `add_body` adds run once, and again for as long as they leave the condition
  /// set.
  void add_loop(const std::function<void(CUgraphConditionalHandle)>& add_body);

  /// No node can be added after the first launch.
  void launch(CUstream stream);

 private:
  /// Where the next node goes.
  struct End {
    CUgraph graph = nullptr;
    CUgraphNode last = nullptr;
    bool starts_early = false;
    bool is_after_kernel = false;
  };

  void append(CUgraphNodeParams& parameters, const CUgraphEdgeData* edge = nullptr);

  CUcontext context_;
  std::shared_ptr<CUgraph_st> graph_;
  std::shared_ptr<CUgraphExec_st> executable_;
  End end_;
};

}  // namespace haliflow::runtime
