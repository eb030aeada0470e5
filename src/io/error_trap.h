#pragma once

#include <csetjmp>
#include <exception>
#include <string>
#include <utility>

#include "src/io/fault.h"

namespace haliflow::io {

/// Carries an exception from a callback across a C library, which it may not unwind.
class ErrorTrap {
 public:
  /// Makes calls into the library. A jump may leave them, so they hold nothing with a destructor.
  template <typename Calls>
  void run(const Calls& calls) {
    if (setjmp(landing_) != 0) {
      std::rethrow_exception(error_);
    }
    calls();
  }

  /// Does a callback's work. What that throws comes out of `run`.
  template <typename Work>
  void in_callback(const Work& work) {
    try {
      work();
      return;
    } catch (...) {
      error_ = std::current_exception();
    }
    std::longjmp(landing_, 1);
  }

  /// From a callback, makes `run` throw a Fault with the library's message.
  [[noreturn]] void raise(const char* prefix, const char* message) {
    in_callback([&] { throw Fault(std::string(prefix) + message); });
    std::unreachable();
  }

 private:
  std::jmp_buf landing_;
  std::exception_ptr error_;
};

}  // namespace haliflow::io
