// The launch layer: one solver's way to its device.
#pragma once

#include <HalideRuntime.h>

#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <type_traits>

#include "runtime/array.h"
#include "runtime/backend.h"
#include "runtime/kernel.h"
#include "runtime/kernel_host.h"
#include "runtime/launch_watcher.h"
#include "runtime/planes.h"
#include "runtime/stand_in.h"

namespace haliflow::runtime {

/// The state of `Queue::repeat`, in device memory. It is all zero outside a loop.
struct LoopState {
  /// The steps of the trips before this one.
  std::int64_t steps_done = 0;
  /// Zero at the start of each trip, for its kernels to add to. The last one decides.
  std::array<std::int64_t, 2> residuals = {};
};

/// A loop ends after the trip that leaves at most `stop_residual`, or that reaches `max_steps`.
struct Loop {
  std::int64_t stop_residual = 0;
  std::int64_t steps_per_trip = 0;
  std::int64_t max_steps = 0;
};

/// For a kernel's float input.
inline float f32(double value) {
  return static_cast<float>(value);
}

/// What tells one sequence of launches of a queue from another.
struct GraphKey {
  Size size;
  std::array<int, 3> variant = {};

  bool operator==(const GraphKey&) const = default;
};

class Queue : private KernelHost {
 public:
  using Work = std::function<void()>;

  explicit Queue(Backend& backend);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  /// Calls `work`, whose launches go to `stream`, after all that this queue launched before.
  /// The calls below are valid only inside it.
  virtual void run(const Stream& stream, const Work& work) = 0;

  /// Likewise, for an owner that keeps to one stream and waits for it before its memory goes. It
  /// costs no event, keeps denormals, and allows neither `repeat` nor `replay`.
  virtual void run_on_sole_stream(const Stream& stream, const Work& work) = 0;

  /// Takes the generator's inputs, then its outputs; buffers as Array or Planes.
  template <typename Function, typename... Arguments>
  void launch(const Kernel<Function>& kernel, const Arguments&... arguments) {
    const Variant<Function> chosen = variant(kernel);
    traits_ = chosen.traits;
    KernelHost* host = this;
    if (watcher_ != nullptr) [[unlikely]] {
      host = watcher_->begin(chosen.name, (buffer_bytes(arguments) + ...), *this);
    }
    finish_launch(chosen.run(host, pass(arguments)...));
  }

  template <typename Function>
  Variant<Function> variant(const Kernel<Function>& kernel) const {
    const Variant<Function>& built_in = on_host_ ? kernel.cpu : kernel.cuda;
    StandIn* stand_in = StandIn::of_this_thread();
    return stand_in != nullptr ? stand_in->choose(built_in) : built_in;
  }

  /// `bytes` is a multiple of 4.
  virtual void zero(void* data, std::size_t bytes) = 0;

  /// Runs `trip` until the loop ends. Inside `replay` on a GPU, the device decides when that is.
  virtual void repeat(const Loop& loop, const Work& trip);
  const LoopState* loop_state() const { return static_cast<LoopState*>(loop_state_.get()); }

  /// Has the effect of `work` and returns its result, but may replay an earlier call with this key.
  /// So `work` must launch the same kernels on the same memory each time.
  virtual Array replay(const GraphKey& key, const std::function<Array()>& work) = 0;

  /// Waits for all launches and forgets all replays, so that their memory can go. Valid anywhere.
  virtual void release_memory_users() noexcept = 0;

 protected:
  /// Makes the device's LoopState on first use.
  void prepare(const Stream& stream);
  void use(const Stream& stream) { stream_ = &stream; }
  const Stream& stream() const { return *stream_; }
  /// Those of the kernel that is being launched.
  const KernelTraits& traits() const { return traits_; }
  KernelHost* as_host() { return this; }
  /// Keeps the exception in flight, for `launch` to throw once generated code has returned.
  void defer_exception() noexcept { failure_ = std::current_exception(); }

 private:
  class Descriptor {
   public:
    Descriptor(const Array& array, bool on_host) {
      if (on_host) {
        buffer_.host = static_cast<std::uint8_t*>(const_cast<void*>(array.data));
      } else {
        buffer_.device = reinterpret_cast<std::uintptr_t>(array.data);
      }
      buffer_.type = array.type;
      buffer_.dimensions = array.rank;
      buffer_.dim = axes_.data();
      for (int i = 0; i < array.rank; ++i) {
        axes_[i] = {0, array.axes[i].extent, array.axes[i].stride};
      }
    }
    Descriptor(const Descriptor&) = delete;
    operator halide_buffer_t*() { return &buffer_; }

   private:
    halide_buffer_t buffer_{};
    std::array<halide_dimension_t, Array::kMaxRank> axes_;
  };

  template <typename Argument>
  auto pass(const Argument& argument) const {
    if constexpr (std::is_arithmetic_v<Argument>) {
      return argument;
    } else {
      return Descriptor(argument, on_host_);
    }
  }

  /// Of its distinct elements.
  static std::size_t buffer_bytes(const Array& array);
  static std::size_t buffer_bytes(double /*scalar*/) { return 0; }

  void report_error(const char* message) noexcept override;
  void finish_launch(int status);

  Backend& backend_;
  bool on_host_;
  LaunchWatcher* const watcher_ = LaunchWatcher::of_this_thread();
  std::shared_ptr<void> loop_state_;
  const Stream* stream_ = nullptr;
  KernelTraits traits_;
  std::exception_ptr failure_;
};

}  // namespace haliflow::runtime
