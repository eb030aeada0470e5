#include "runtime/cpu/thread_pool.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/float_mode.h"

namespace haliflow::runtime {
namespace {

struct Job {
  void drain() {
    const KernelFloatMode as_the_callers(float_mode);
    for (int index = next++; index < count; index = next++) {
      task(index);
    }
  }

  const std::function<void(int)>& task;
  int count;
  unsigned float_mode = KernelFloatMode::current();
  std::atomic<int> next = 0;
  std::atomic<int> helpers = 0;
};

// A solver's next kernel follows within microseconds, which is less than it takes to wake a thread.
constexpr std::chrono::microseconds kStayAwake{200};

}  // namespace

/// The threads of one process.
class ThreadPool::Crew {
 public:
  explicit Crew(int workers) {
    for (int i = 0; i < workers; ++i) {
      workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
  }

  bool is_in_this_process() const { return process_ == getpid(); }

  void run(Job& job) {
    {
      const std::lock_guard lock(mutex_);
      jobs_.push_back(&job);
      has_jobs_ = true;
    }
    wake_.notify_all();
    finish(job);
    while (job.helpers > 0) {
      std::this_thread::yield();
    }
  }

 private:
  void finish(Job& job) {
    job.drain();
    const std::lock_guard lock(mutex_);
    std::erase(jobs_, &job);
    has_jobs_ = !jobs_.empty();
  }

  void work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const auto bedtime = std::chrono::steady_clock::now() + kStayAwake;
      while (!has_jobs_ && std::chrono::steady_clock::now() < bedtime) {
        std::this_thread::yield();
      }
      std::unique_lock lock(mutex_);
      if (wake_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
        Job& job = *jobs_.front();
        ++job.helpers;
        lock.unlock();
        finish(job);
        --job.helpers;
      }
    }
  }

  pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Job*> jobs_;
  std::atomic<bool> has_jobs_ = false;
  // Last, so that the threads stop before the rest goes.
  std::vector<std::jthread> workers_;
};

ThreadPool::~ThreadPool() {
  const Crew* crew = crew_;
  if (crew != nullptr && crew->is_in_this_process()) {
    delete crew;
  }
}

// A parent's crew is abandoned: its threads do not exist here, and its mutex may be held.
ThreadPool::Crew& ThreadPool::crew() {
  Crew* current = crew_;
  if (current != nullptr && current->is_in_this_process()) {
    return *current;
  }
  auto fresh = std::make_unique<Crew>(threads_ - 1);
  return crew_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
}

void ThreadPool::for_each(int count, const std::function<void(int)>& task) {
  Job job{task, count};
  if (threads_ == 1 || count == 1) {
    job.drain();
  } else {
    crew().run(job);
  }
}

}  // namespace haliflow::runtime
