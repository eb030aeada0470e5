// A libcuda.so.1 without a GPU. Copies happen, and kernels do nothing. Work runs as late as CUDA
// allows, and the process aborts if it then uses memory that has been freed.
//
// FAKE_CUDA_VERSION (12040), FAKE_CUDA_GPUS (a digit for each one's major capability: 9) and
// FAKE_CUDA_BYTES describe the machine.

#include <cuda.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace {

using Addresses = std::set<CUdeviceptr>;

struct Work {
  void run_until(std::size_t position) {
    while (done < position) {
      const std::function<void()> step = std::move(steps.front());
      steps.pop_front();
      ++done;
      step();
    }
  }
  std::size_t end() const { return done + steps.size(); }

  std::deque<std::function<void()>> steps;
  std::size_t done = 0;
};

}  // namespace

struct CUstream_st {
  std::shared_ptr<Work> work = std::make_shared<Work>();
};

struct CUevent_st {
  std::shared_ptr<Work> work = std::make_shared<Work>();
  std::size_t position = 0;
};

struct CUfunc_st {
  /// The parameters of 64 bits, which may be addresses.
  std::vector<int> wide;
  /// A real kernel gets 48 KiB without asking.
  int shared_bytes = -1;
};

struct CUmod_st {
  std::string ptx;
  std::map<std::string, CUfunc_st> functions;
};

struct CUgraph_st {
  Addresses addresses;
  /// The nodes of a loop go to the graph itself.
  CUgraph body = this;
};

struct CUgraphExec_st {
  std::shared_ptr<Addresses> addresses;
};

namespace {

std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

constexpr std::size_t kArenaBytes = std::size_t{1} << 36;

/// No address is given out twice, so that a stale one is known as such.
struct Machine {
  std::mutex mutex;
  bool has_exited = false;
  std::string gpus = setting("FAKE_CUDA_GPUS", "9");
  std::size_t total_bytes = std::stoull(setting("FAKE_CUDA_BYTES", "8589934592"));
  std::size_t used_bytes = 0;
  char* arena = static_cast<char*>(
      mmap(nullptr, kArenaBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t arena_used = 0;
  /// The size of each live block, by its offset in the arena.
  std::map<std::size_t, std::size_t> blocks;
  CUstream_st null_stream;
  std::deque<CUmod_st> modules;
}& machine = *new Machine;

/// LeakSanitizer can crash on the storage that a loaded library would otherwise get.
[[gnu::tls_model("initial-exec")]] thread_local int contexts = 0;

CUresult anywhere(const std::function<CUresult()>& call) {
  const std::lock_guard lock(machine.mutex);
  return machine.has_exited ? CUDA_ERROR_DEINITIALIZED : call();
}

/// For a call that cannot fail by itself.
template <typename Call>
CUresult simply(const Call& call) {
  return anywhere([&] {
    call();
    return CUDA_SUCCESS;
  });
}

template <typename Call>
CUresult in_context(const Call& call) {
  return anywhere([&] { return contexts > 0 ? call() : CUDA_ERROR_INVALID_CONTEXT; });
}

template <typename Handle>
CUresult create(Handle** handle) {
  return in_context([&] {
    *handle = new Handle;
    return CUDA_SUCCESS;
  });
}

std::size_t offset_of(CUdeviceptr address) {
  return address - reinterpret_cast<CUdeviceptr>(machine.arena);
}

bool is_live(CUdeviceptr address) {
  const auto after = machine.blocks.upper_bound(offset_of(address));
  return after != machine.blocks.begin() &&
         offset_of(address) - std::prev(after)->first < std::prev(after)->second;
}

void touch(const Addresses& addresses) {
  for (const CUdeviceptr address : addresses) {
    if (offset_of(address) < kArenaBytes && !is_live(address)) {
      std::fputs("fake driver: queued work uses memory that has been freed\n", stderr);
      std::abort();
    }
  }
}

CUresult allocate(void** memory, std::size_t bytes) {
  return in_context([&] {
    if (bytes > machine.total_bytes - machine.used_bytes ||
        bytes > kArenaBytes - machine.arena_used) {
      return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *memory = machine.arena + machine.arena_used;
    mprotect(*memory, bytes, PROT_READ | PROT_WRITE);
    machine.blocks[machine.arena_used] = bytes;
    machine.used_bytes += bytes;
    machine.arena_used += (bytes + 4095) / 4096 * 4096;
    return CUDA_SUCCESS;
  });
}

CUresult release(CUdeviceptr address) {
  return in_context([&] {
    const std::size_t bytes = machine.blocks.at(offset_of(address));
    madvise(machine.arena + offset_of(address), bytes, MADV_DONTNEED);
    mprotect(machine.arena + offset_of(address), bytes, PROT_NONE);
    machine.blocks.erase(offset_of(address));
    machine.used_bytes -= bytes;
    return CUDA_SUCCESS;
  });
}

const std::shared_ptr<Work>& work_of(CUstream stream) {
  return (stream != nullptr ? *stream : machine.null_stream).work;
}

void finish(CUstream stream) {
  work_of(stream)->run_until(work_of(stream)->end());
}

CUresult enqueue(CUstream stream, std::function<void()> step) {
  return simply([&] { work_of(stream)->steps.push_back(std::move(step)); });
}

CUresult add_arguments(Addresses& addresses, CUfunction function, unsigned shared_bytes,
                       void** arguments) {
  return in_context([&] {
    for (const int parameter : function->wide) {
      addresses.insert(*static_cast<CUdeviceptr*>(arguments[parameter]));
    }
    return static_cast<int>(shared_bytes) <= function->shared_bytes ? CUDA_SUCCESS
                                                                    : CUDA_ERROR_INVALID_VALUE;
  });
}

}  // namespace

// cuda.h has declared each of these, and turns some names into those of later versions.
#define FAKE(name) extern "C" CUresult name

FAKE(cuInit)(unsigned /*flags*/) {
  // As the real one does, it stops before the static objects that were made earlier.
  std::atexit([] { simply([] { machine.has_exited = true; }); });
  return machine.gpus.empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}
FAKE(cuDriverGetVersion)(int* version) {
  return simply([&] { *version = std::stoi(setting("FAKE_CUDA_VERSION", "12040")); });
}
FAKE(cuGetErrorString)(CUresult error, const char** text) {
  *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
          : error == CUDA_ERROR_NO_DEVICE   ? "no CUDA-capable device is detected"
                                            : nullptr;
  return *text != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

FAKE(cuDeviceGetCount)(int* count) {
  return simply([&] { *count = static_cast<int>(machine.gpus.size()); });
}
FAKE(cuDeviceGet)(CUdevice* device, int index) {
  return simply([&] { *device = index; });
}
FAKE(cuDeviceGetName)(char* name, int length, CUdevice /*device*/) {
  return simply([&] { std::snprintf(name, length, "Fake"); });
}
FAKE(cuDeviceTotalMem)(std::size_t* bytes, CUdevice /*device*/) {
  return simply([&] { *bytes = machine.total_bytes; });
}
FAKE(cuDeviceGetAttribute)(int* value, CUdevice_attribute which, CUdevice device) {
  std::map<int, int> values = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, machine.gpus.at(device) - '0'},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 40},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 64 << 10}};
  return simply([&] { *value = values[which]; });
}

FAKE(cuDevicePrimaryCtxRetain)(CUcontext* context, CUdevice /*device*/) {
  return simply([&] { *context = reinterpret_cast<CUcontext>(&machine); });
}
FAKE(cuCtxPushCurrent)(CUcontext /*context*/) {
  return simply([] { ++contexts; });
}
FAKE(cuCtxPopCurrent)(CUcontext* /*context*/) {
  return simply([] { --contexts; });
}

FAKE(cuMemAlloc)(CUdeviceptr* address, std::size_t bytes) {
  void* memory = nullptr;
  const CUresult result = allocate(&memory, bytes);
  *address = reinterpret_cast<CUdeviceptr>(memory);
  return result;
}
FAKE(cuMemHostAlloc)(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return allocate(memory, bytes);
}
FAKE(cuMemFree)(CUdeviceptr address) {
  return release(address);
}
FAKE(cuMemFreeHost)(void* memory) {
  return release(reinterpret_cast<CUdeviceptr>(memory));
}
FAKE(cuMemGetInfo)(std::size_t* free, std::size_t* total) {
  return simply([&] { *free = (*total = machine.total_bytes) - machine.used_bytes; });
}
FAKE(cuPointerGetAttributes)(unsigned /*count*/, CUpointer_attribute* /*questions*/, void** answers,
                             CUdeviceptr address) {
  return simply([&] { *static_cast<CUdeviceptr*>(*answers) = is_live(address) ? address : 0; });
}

FAKE(cuMemsetD32Async)(CUdeviceptr address, unsigned value, std::size_t count, CUstream stream) {
  return enqueue(stream, [=] {
    touch({address});
    std::fill_n(reinterpret_cast<unsigned*>(machine.arena + offset_of(address)), count, value);
  });
}
FAKE(cuMemcpy2DAsync)(const CUDA_MEMCPY2D* request, CUstream stream) {
  const CUresult result = enqueue(stream, [copy = *request] {
    touch({copy.srcDevice, copy.dstDevice});
    for (std::size_t row = 0; row < copy.Height; ++row) {
      // NOLINTBEGIN(performance-no-int-to-ptr): the driver's addresses are integers
      std::memcpy(reinterpret_cast<void*>(copy.dstDevice + row * copy.dstPitch),
                  reinterpret_cast<void*>(copy.srcDevice + row * copy.srcPitch), copy.WidthInBytes);
      // NOLINTEND(performance-no-int-to-ptr)
    }
  });
  const bool is_pageable =
      std::max(offset_of(request->srcDevice), offset_of(request->dstDevice)) >= kArenaBytes;
  return is_pageable ? simply([&] { finish(stream); }) : result;
}

FAKE(cuStreamCreate)(CUstream* stream, unsigned /*flags*/) {
  return create(stream);
}
FAKE(cuStreamDestroy)(CUstream stream) {
  const CUresult result = simply([&] { finish(stream); });
  const std::lock_guard lock(machine.mutex);
  // Any that are left after the exit may own their own queue.
  stream->work->steps.clear();
  delete stream;
  return result;
}
FAKE(cuStreamSynchronize)(CUstream stream) {
  return simply([&] { finish(stream); });
}
FAKE(cuStreamIsCapturing)(CUstream /*stream*/, CUstreamCaptureStatus* status) {
  return simply([&] { *status = CU_STREAM_CAPTURE_STATUS_NONE; });
}
FAKE(cuStreamWaitEvent)(CUstream stream, CUevent event, unsigned /*flags*/) {
  return enqueue(stream, [point = *event] { point.work->run_until(point.position); });
}
FAKE(cuLaunchHostFunc)(CUstream stream, CUhostFn function, void* argument) {
  return enqueue(stream, [=] { function(argument); });
}

FAKE(cuEventCreate)(CUevent* event, unsigned /*flags*/) {
  return create(event);
}
FAKE(cuEventDestroy)(CUevent event) {
  const std::lock_guard lock(machine.mutex);
  delete event;
  return CUDA_SUCCESS;
}
FAKE(cuEventRecord)(CUevent event, CUstream stream) {
  return simply([&] { *event = {work_of(stream), work_of(stream)->end()}; });
}
FAKE(cuEventSynchronize)(CUevent event) {
  return simply([&] { event->work->run_until(event->position); });
}

FAKE(cuModuleLoadDataEx)(CUmodule* module, const void* ptx, unsigned /*count*/,
                         CUjit_option* /*options*/, void** /*values*/) {
  return in_context([&] {
    *module = &machine.modules.emplace_back();
    (*module)->ptx = static_cast<const char*>(ptx);
    return CUDA_SUCCESS;
  });
}
FAKE(cuModuleGetFunction)(CUfunction* function, CUmodule module, const char* name) {
  return in_context([&] {
    const std::string& ptx = module->ptx;
    std::size_t at = ptx.find(std::string(".entry ") + name + "(");
    if (at == std::string::npos) {
      return CUDA_ERROR_NOT_FOUND;
    }
    *function = &(module->functions[name] = {});
    const std::size_t end = ptx.find(')', at);
    for (int parameter = 0; (at = ptx.find(".param ", at + 1)) < end; ++parameter) {
      if (ptx.compare(at, 11, ".param .u64") == 0) {
        (*function)->wide.push_back(parameter);
      }
    }
    return CUDA_SUCCESS;
  });
}
FAKE(cuFuncSetAttribute)(CUfunction function, CUfunction_attribute /*which*/, int value) {
  return simply([&] { function->shared_bytes = value; });
}
FAKE(cuLaunchKernelEx)(const CUlaunchConfig* shape, CUfunction function, void** arguments,
                       void** /*extra*/) {
  Addresses addresses;
  const CUresult result = add_arguments(addresses, function, shape->sharedMemBytes, arguments);
  return result == CUDA_SUCCESS ? enqueue(shape->hStream, [=] { touch(addresses); }) : result;
}

FAKE(cuGraphCreate)(CUgraph* graph, unsigned /*flags*/) {
  return create(graph);
}
FAKE(cuGraphDestroy)(CUgraph graph) {
  delete graph;
  return CUDA_SUCCESS;
}
FAKE(cuGraphConditionalHandleCreate)(CUgraphConditionalHandle* handle, CUgraph /*graph*/,
                                     CUcontext /*context*/, unsigned /*value*/,
                                     unsigned /*flags*/) {
  return simply([&] { *handle = 1; });
}
FAKE(cuGraphAddNode_v2)(CUgraphNode* /*added*/, CUgraph graph, const CUgraphNode* /*after*/,
                        const CUgraphEdgeData* /*edges*/, std::size_t /*count*/,
                        CUgraphNodeParams* node) {
  if (node->type == CU_GRAPH_NODE_TYPE_KERNEL) {
    const auto& kernel = node->kernel;
    return add_arguments(graph->addresses, kernel.func, kernel.sharedMemBytes, kernel.kernelParams);
  }
  if (node->type == CU_GRAPH_NODE_TYPE_MEMSET) {
    return simply([&] { graph->addresses.insert(node->memset.dst); });
  }
  return simply([&] { node->conditional.phGraph_out = &graph->body; });
}
FAKE(cuGraphInstantiateWithFlags)(CUgraphExec* executable, CUgraph graph,
                                  unsigned long long /*flags*/) {
  return simply(
      [&] { *executable = new CUgraphExec_st{std::make_shared<Addresses>(graph->addresses)}; });
}
FAKE(cuGraphExecDestroy)(CUgraphExec executable) {
  delete executable;
  return CUDA_SUCCESS;
}
FAKE(cuGraphLaunch)(CUgraphExec executable, CUstream stream) {
  return enqueue(stream, [addresses = executable->addresses] { touch(*addresses); });
}
