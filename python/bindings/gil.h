// Giving up the GIL, and getting it back.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace haliflow::python {

/// Calls `function`, which takes the GIL or runs Python code. At exit, Python before 3.14 ends a
/// daemon thread there by an unwinding that would abort the process, so the thread is parked.
template <typename Function, typename... Arguments>
auto enter_python(const Function& function, const Arguments&... arguments) {
  try {
    return function(arguments...);
  } catch (const abi::__forced_unwind&) {
    while (true) {
      pause();
    }
  }
}

/// In place of nanobind's gil_scoped_release, which does not park.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { enter_python(PyEval_RestoreThread, state_); }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Throws what a signal's handler raises, such as KeyboardInterrupt. It needs the GIL.
inline void handle_signals() {
  if (PyErr_CheckSignals() != 0) {
    throw nanobind::python_error();
  }
}

/// Lets a signal end a batch. It is made with the GIL, and checked without it between items.
class Interruption {
 public:
  /// Its maker's thread handles signals. Once that has thrown, all other threads do too.
  void check() {
    if (has_happened_) {
      throw std::runtime_error("the call was interrupted");
    }
    if (std::this_thread::get_id() != thread_ || Clock::now() - checked_ < kInterval) {
      return;
    }
    enter_python(PyEval_RestoreThread, state_);
    try {
      handle_signals();
    } catch (...) {
      has_happened_ = true;
      PyEval_SaveThread();
      throw;
    }
    PyEval_SaveThread();
    checked_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;
  /// Taking the GIL from a busy thread takes 5 ms.
  static constexpr std::chrono::milliseconds kInterval{200};

  PyThreadState* state_ = PyThreadState_Get();
  std::thread::id thread_ = std::this_thread::get_id();
  Clock::time_point checked_ = Clock::now();
  std::atomic<bool> has_happened_ = false;
};

}  // namespace haliflow::python
