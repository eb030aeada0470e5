#include "runtime/queue.h"

#include <string>
#include <utility>

#include "haliflow/error.h"

namespace haliflow::runtime {

Queue::Queue(Backend& backend) : backend_(backend), on_host_(backend.location().is_host()) {}

void Queue::prepare(const Stream& stream) {
  use(stream);
  if (!loop_state_) {
    std::shared_ptr<void> state = backend_.allocate(sizeof(LoopState));
    zero(state.get(), sizeof(LoopState));
    loop_state_ = std::move(state);
  }
}

// runtime/cuda/loop_control.ptx says the same for the device.
void Queue::repeat(const Loop& loop, const Work& trip) {
  const auto transfer = [&](const void* from, void* to) {
    constexpr std::size_t kBytes = sizeof(LoopState);
    backend_.enqueue_copy({from, kBytes, to, kBytes, kBytes}, stream());
  };
  // A failure may have cut the last loop short.
  zero(loop_state_.get(), sizeof(LoopState));
  for (bool again = true; again;) {
    trip();
    LoopState state;
    transfer(loop_state(), &state);
    const std::int64_t steps_done = state.steps_done + loop.steps_per_trip;
    again = state.residuals.back() > loop.stop_residual && steps_done < loop.max_steps;
    state = {.steps_done = again ? steps_done : 0};
    transfer(&state, loop_state_.get());
  }
}

// The array operations' buffers state no type, and so count as 0.
std::size_t Queue::buffer_bytes(const Array& array) {
  std::size_t bytes = array.type.bytes();
  for (int i = 0; i < array.rank; ++i) {
    bytes *= array.axes[i].stride != 0 ? array.axes[i].extent : 1;
  }
  return bytes;
}

void Queue::report_error(const char* message) noexcept {
  if (!failure_) {
    std::string line = message;
    failure_ =
        std::make_exception_ptr(Error("a kernel failed: " + line.substr(0, line.find('\n'))));
  }
}

void Queue::finish_launch(int status) {
  if (watcher_ != nullptr) {
    watcher_->end();
  }
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  if (status != 0) {
    throw Error("a kernel failed with Halide's error " + std::to_string(status));
  }
}

std::string out_of_memory_message(std::size_t bytes, Location location) {
  return "the work needs " + std::to_string(((bytes - 1) >> 20) + 1) + " MiB on " +
         location.name() + ", which has less free";
}

}  // namespace haliflow::runtime
