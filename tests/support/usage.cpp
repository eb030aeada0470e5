#include "tests/support/usage.h"

#include <gtest/gtest.h>
#include <malloc.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <map>
#include <mutex>

#include "runtime/cuda/driver.h"
#include "tests/support/allocations.h"

// The linker and the sanitizers choose these symbols.
int real_memalign(void** memory, std::size_t alignment,
                  std::size_t bytes) __asm__("__real_posix_memalign");
int watched_memalign(void** memory, std::size_t alignment,
                     std::size_t bytes) __asm__("__wrap_posix_memalign");
[[gnu::weak]] std::size_t sanitizer_heap_bytes() __asm__("__sanitizer_get_current_allocated_bytes");

namespace haliflow::test {
namespace {

using runtime::Driver;

/// Never destroyed, since the driver is called while the process exits.
struct Books {
  std::mutex mutex;
  /// The bytes of each live object, by its handle.
  std::map<std::uintptr_t, std::size_t> objects;
}& books = *new Books;

std::atomic<std::int64_t> acquisitions = 0;
std::atomic<std::int64_t> waits = 0;
/// The call that takes this from 1 to 0 fails.
std::atomic<std::int64_t> countdown = 0;
thread_local int allocations_in_driver = 0;

bool runs_short() {
  return countdown.fetch_sub(1, std::memory_order_relaxed) == 1;
}

/// Puts `Hook`, which takes the driver's function and its arguments, in that function's place.
template <auto Function, typename Hook>
void intercept(Hook /*hook*/) {
  static const auto original = runtime::driver().*Function;
  const_cast<Driver&>(runtime::driver()).*
      Function = [](auto... arguments) { return Hook()(original, arguments...); };
}

template <auto... Functions, typename Hook>
void intercept_each(Hook hook) {
  (intercept<Functions>(hook), ...);
}

template <typename Handle>
CUresult note_new(CUresult result, const Handle* handle, std::size_t bytes) {
  if (result == CUDA_SUCCESS) {
    const std::lock_guard lock(books.mutex);
    books.objects[std::bit_cast<std::uintptr_t>(*handle)] = bytes;
    ++acquisitions;
  }
  return result;
}

void intercept_driver() {
  intercept_each<&Driver::cuMemAlloc, &Driver::cuMemHostAlloc>(
      [](auto call, auto* handle, std::size_t bytes, auto... rest) {
        return note_new(call(handle, bytes, rest...), handle, bytes);
      });
  intercept_each<&Driver::cuEventCreate, &Driver::cuStreamCreate, &Driver::cuGraphCreate,
                 &Driver::cuGraphInstantiateWithFlags>([](auto call, auto* handle, auto... rest) {
    return note_new(call(handle, rest...), handle, 0);
  });
  intercept_each<&Driver::cuMemFree, &Driver::cuMemFreeHost, &Driver::cuEventDestroy,
                 &Driver::cuStreamDestroy, &Driver::cuGraphDestroy, &Driver::cuGraphExecDestroy>(
      [](auto call, auto handle) {
        {
          const std::lock_guard lock(books.mutex);
          books.objects.erase(std::bit_cast<std::uintptr_t>(handle));
        }
        return call(handle);
      });
  intercept_each<&Driver::cuEventSynchronize, &Driver::cuStreamSynchronize,
                 &Driver::cuMemcpy2DAsync>([](auto call, auto... arguments) {
    ++waits;
    return call(arguments...);
  });
  intercept_each<&Driver::cuDevicePrimaryCtxRetain, &Driver::cuEventCreate,
                 &Driver::cuFuncSetAttribute, &Driver::cuGraphAddNode_v2, &Driver::cuGraphCreate,
                 &Driver::cuGraphInstantiateWithFlags, &Driver::cuGraphLaunch,
                 &Driver::cuLaunchKernelEx, &Driver::cuMemAlloc, &Driver::cuMemHostAlloc,
                 &Driver::cuMemcpy2DAsync, &Driver::cuMemsetD32Async, &Driver::cuModuleGetFunction,
                 &Driver::cuModuleLoadDataEx, &Driver::cuStreamCreate>(
      [](auto call, auto... arguments) {
        return runs_short() ? CUDA_ERROR_OUT_OF_MEMORY : call(arguments...);
      });

  const auto set_aside = [](auto call, auto... arguments) {
    const int before = allocations_so_far();
    const CUresult result = call(arguments...);
    allocations_in_driver += allocations_so_far() - before;
    return result;
  };
#define HALIFLOW_SET_ASIDE(name) intercept<&Driver::name>(set_aside);
  HALIFLOW_DRIVER_FUNCTIONS(HALIFLOW_SET_ASIDE)
}

std::size_t heap_bytes() {
  if (sanitizer_heap_bytes != nullptr) {
    return sanitizer_heap_bytes();
  }
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

void watch(const Device& device) {
  static std::once_flag once;
  if (!device.location().is_host()) {
    std::call_once(once, intercept_driver);
  }
}

Usage usage() {
  const std::lock_guard lock(books.mutex);
  Usage now{.allocations = acquisitions + allocations_so_far() - allocations_in_driver,
            .waits = waits,
            .host_bytes = static_cast<std::int64_t>(heap_bytes()),
            .gpu_objects = std::ssize(books.objects)};
  for (const auto& [handle, bytes] : books.objects) {
    now.gpu_bytes += static_cast<std::int64_t>(bytes);
  }
  return now;
}

void expect_flat_since(const Usage& before, std::int64_t host_slack) {
  const Usage now = usage();
  EXPECT_LT(now.host_bytes, before.host_bytes + host_slack);
  EXPECT_LE(now.gpu_bytes, before.gpu_bytes);
  EXPECT_LE(now.gpu_objects, before.gpu_objects);
}

Shortage::Shortage(int spared) {
  countdown = spared + 1;
}

Shortage::~Shortage() {
  countdown = 0;
}

bool Shortage::has_struck() const {
  return countdown <= 0;
}

}  // namespace haliflow::test

// The linker sends the CPU backend's allocations here.
int watched_memalign(void** memory, std::size_t alignment, std::size_t bytes) {
  haliflow::test::acquisitions.fetch_add(1, std::memory_order_relaxed);
  return haliflow::test::runs_short() ? ENOMEM : real_memalign(memory, alignment, bytes);
}
