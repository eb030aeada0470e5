#include "runtime/cuda/graph.h"

#include <utility>

namespace haliflow::runtime {

Graph::Graph(CUcontext context) : context_(context) {
  check(driver().cuGraphCreate(&end_.graph, 0), "create a graph");
  graph_.reset(end_.graph, driver().cuGraphDestroy);
}

template <typename Add>
void Graph::append(const Add& add) {
  CUgraphNode node = nullptr;
  const bool is_first = end_.last == nullptr;
  check(add(&node, end_.graph, is_first ? nullptr : &end_.last, is_first ? 0 : 1), "build a graph");
  end_.last = node;
}

void Graph::add_kernel(CUfunction function, const GpuLaunch& launch) {
  CUDA_KERNEL_NODE_PARAMS kernel{};
  kernel.func = function;
  kernel.gridDimX = launch.blocks[0];
  kernel.gridDimY = launch.blocks[1];
  kernel.gridDimZ = launch.blocks[2];
  kernel.blockDimX = launch.threads[0];
  kernel.blockDimY = launch.threads[1];
  kernel.blockDimZ = launch.threads[2];
  kernel.sharedMemBytes = launch.shared_bytes;
  kernel.kernelParams = launch.arguments;
  append([&](auto... place) { return driver().cuGraphAddKernelNode(place..., &kernel); });
}

void Graph::add_zero(void* data, std::size_t bytes) {
  CUDA_MEMSET_NODE_PARAMS fill{};
  fill.dst = device_pointer(data);
  fill.elementSize = 4;
  fill.width = bytes / fill.elementSize;
  fill.height = 1;
  append([&](auto... place) { return driver().cuGraphAddMemsetNode(place..., &fill, context_); });
}

void Graph::add_loop(const std::function<void(CUgraphConditionalHandle)>& add_body) {
  CUgraphConditionalHandle condition = 0;
  check(driver().cuGraphConditionalHandleCreate(&condition, graph_.get(), context_, 1,
                                                CU_GRAPH_COND_ASSIGN_DEFAULT),
        "build a graph");
  CUgraphNodeParams loop{};
  loop.type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
  loop.conditional.handle = condition;
  loop.conditional.type = CU_GRAPH_COND_TYPE_WHILE;
  loop.conditional.size = 1;
  loop.conditional.ctx = context_;
  append([&](CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count) {
    return driver().cuGraphAddNode_v2(node, graph, after, nullptr, count, &loop);
  });

  const End outside = std::exchange(end_, {loop.conditional.phGraph_out[0]});
  add_body(condition);
  end_ = outside;
}

void Graph::launch(CUstream stream) {
  if (!executable_) {
    CUgraphExec executable = nullptr;
    check(driver().cuGraphInstantiateWithFlags(&executable, graph_.get(), 0), "prepare a graph");
    executable_.reset(executable, driver().cuGraphExecDestroy);
  }
  check(driver().cuGraphLaunch(executable_.get(), stream), "launch a graph");
}

}  // namespace haliflow::runtime
