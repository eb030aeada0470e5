#include <sched.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "haliflow/error.h"
#include "runtime/backend.h"
#include "runtime/cpu/thread_pool.h"
#include "runtime/float_mode.h"
#include "runtime/queue.h"

namespace haliflow::runtime {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Does each piece of work at once.
class CpuQueue final : public Queue {
 public:
  CpuQueue(Backend& backend, ThreadPool& pool) : Queue(backend), pool_(pool) {}

  void run(const Stream& stream, const Work& work) override {
    const KernelFloatMode float_mode;
    prepare(stream);
    work();
  }

  void run_on_sole_stream(const Stream& stream, const Work& work) override {
    const KernelFloatMode float_mode(KernelFloatMode::kKeepingDenormals);
    use(stream);
    work();
  }

  void zero(void* data, std::size_t bytes) override { std::memset(data, 0, bytes); }

  Array replay(const GraphKey& /*key*/, const std::function<Array()>& work) override {
    return work();
  }

  void release_memory_users() noexcept override {}

 private:
  int parallel_for(halide_task_t task, int first, int count,
                   std::uint8_t* closure) noexcept override {
    if (count == 1) {
      return task(as_host(), first, closure);
    }
    std::atomic<int> status = 0;
    const auto run_task = [&](int index) {
      if (const int result = task(as_host(), first + index, closure)) {
        status = result;
      }
    };
    try {
      pool_.for_each(count, std::cref(run_task));
    } catch (...) {
      defer_exception();
      return halide_error_code_generic_error;
    }
    return status;
  }

  ThreadPool& pool_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : pool_(threads) {}

  Location location() const override { return Location::host(); }

  std::string description() const override {
    return "x86-64, " + std::to_string(pool_.threads()) +
           (pool_.threads() == 1 ? " thread" : " threads");
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const bool is_large = bytes >= 2 * kHugePage;
    if (posix_memalign(&memory, is_large ? kHugePage : kRowAlignment * sizeof(float), bytes) != 0) {
      throw OutOfMemory(out_of_memory_message(bytes, location()));
    }
    if (is_large) {
      // Kernels read many planes at once, which small pages make slow. It is only advice.
      madvise(memory, bytes, MADV_HUGEPAGE);
    }
    return {memory, std::free};
  }

  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override { return allocate(bytes); }

  void check_address(const void* /*address*/, std::string_view /*name*/) override {}

  void enqueue_copy(const RowCopy& copy, const Stream& /*stream*/) override {
    for (std::size_t row = 0; row < copy.rows; ++row) {
      std::memmove(static_cast<std::byte*>(copy.to) + row * copy.to_pitch,
                   static_cast<const std::byte*>(copy.from) + row * copy.from_pitch,
                   copy.row_bytes);
    }
  }

  std::shared_ptr<void> make_stream() override { return nullptr; }
  void synchronize(const Stream& /*stream*/) override {}
  Fence make_fence(const Stream& /*stream*/) override { return nullptr; }
  void enqueue_wait(const Fence& /*fence*/, const Stream& /*stream*/) override {}
  void sleep_until(const Fence& /*fence*/) override {}
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CpuQueue>(*this, pool_); }

 private:
  ThreadPool pool_;
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(int threads) {
  return std::make_shared<CpuBackend>(threads);
}

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace haliflow::runtime
