#pragma once

#include <atomic>
#include <functional>

namespace haliflow::runtime {

/// Unlike Halide's pool, this belongs to one device, and works in the child of a fork.
/// Its threads start on first use.
class ThreadPool {
 public:
  /// `threads` includes the caller's.
  explicit ThreadPool(int threads) : threads_(threads) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int threads() const { return threads_; }
  /// Runs task(0) ... task(count - 1), which must not throw. Any number of threads may call it.
  void for_each(int count, const std::function<void(int)>& task);

 private:
  class Crew;

  Crew& crew();

  int threads_;
  std::atomic<Crew*> crew_ = nullptr;
};

}  // namespace haliflow::runtime
