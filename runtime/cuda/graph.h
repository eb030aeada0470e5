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
  explicit Graph(CUcontext context);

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
  };

  /// `add` takes the new node, the graph, and the nodes to follow with their count.
  template <typename Add>
  void append(const Add& add);

  CUcontext context_;
  std::shared_ptr<CUgraph_st> graph_;
  std::shared_ptr<CUgraphExec_st> executable_;
  End end_;
};

}  // namespace haliflow::runtime
