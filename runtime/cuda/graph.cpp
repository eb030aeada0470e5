#include "runtime/cuda/graph.h"

#include <utility>

namespace haliflow::runtime {
namespace {

/// CUDA's manual does not say that a loop's body may have early starts. They work in 13.0.
bool starts_early_in_loops() {
  int version = 0;
  check(driver().cuDriverGetVersion(&version), "query the driver");
  return version >= 13000;
}

}  // namespace

Graph::Graph(CUcontext context, bool starts_early)
    : context_(context), end_{.starts_early = starts_early} {
  check(driver().cuGraphCreate(&end_.graph, 0), "create a graph");
  graph_.reset(end_.graph, driver().cuGraphDestroy);
}

void Graph::append(CUgraphNodeParams& parameters, const CUgraphEdgeData* edge) {
  CUgraphNode node = nullptr;
  const bool is_first = end_.last == nullptr;
  check(driver().cuGraphAddNode_v2(&node, end_.graph, is_first ? nullptr : &end_.last, edge,
                                   is_first ? 0 : 1, &parameters),
        "build a graph");
  end_.last = node;
  end_.is_after_kernel = parameters.type == CU_GRAPH_NODE_TYPE_KERNEL;
}

void Graph::add_kernel(CUfunction function, const GpuLaunch& launch) {
  CUgraphNodeParams parameters{};
  parameters.type = CU_GRAPH_NODE_TYPE_KERNEL;
  auto& kernel = parameters.kernel;
  kernel.func = function;
  kernel.gridDimX = launch.blocks[0];
  kernel.gridDimY = launch.blocks[1];
  kernel.gridDimZ = launch.blocks[2];
  kernel.blockDimX = launch.threads[0];
  kernel.blockDimY = launch.threads[1];
  kernel.blockDimZ = launch.threads[2];
  kernel.sharedMemBytes = launch.shared_bytes;
  kernel.kernelParams = launch.arguments;
  CUgraphEdgeData early{};
  early.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
  early.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  append(parameters, end_.starts_early && end_.is_after_kernel ? &early : nullptr);
}

void Graph::add_zero(void* data, std::size_t bytes) {
  CUgraphNodeParams parameters{};
  parameters.type = CU_GRAPH_NODE_TYPE_MEMSET;
  auto& fill = parameters.memset;
  fill.ctx = context_;
  fill.dst = device_pointer(data);
  fill.elementSize = 4;
  fill.width = bytes / fill.elementSize;
  fill.height = 1;
  append(parameters);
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
  append(loop);

  const End outside =
      std::exchange(end_, {.graph = loop.conditional.phGraph_out[0],
                           .starts_early = end_.starts_early && starts_early_in_loops()});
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
