// Several pairs at once: one small pair does not fill a GPU.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "haliflow/device.h"
#include "haliflow/image.h"

namespace haliflow {

inline constexpr int kMostLanes = 16;

/// How many solvers, each on a stream of its own, should work on images of this size.
int lanes_for(const ImageFormat& size);

struct Batch {
  int count = 1;
  ImageFormat size;
  /// Copies of host images make their thread wait, so each lane then gets a thread.
  bool has_host_images = false;
};

/// One item of a batch, on its lane.
struct Turn {
  int item;
  int lane;
  const Stream& stream;
  /// Whether the lane's last item was the one before this.
  bool follows;
};

/// Spreads a batch over streams. It serves one thread at a time.
class LaneStreams {
 public:
  explicit LaneStreams(Device device) : device_(std::move(device)) {}

  /// Calls `enqueue` for each item. What it queues comes after the earlier work of `stream`, and
  /// before its later work. The CPU has one lane, since each of its kernels uses all the threads.
  void run(const Batch& batch, const Stream& stream,
           const std::function<void(const Turn&)>& enqueue);

 private:
  Device device_;
  /// Of the lanes after the first, which uses the caller's.
  std::vector<Stream> streams_;
};

/// LaneStreams with a solver on each lane, which is made when it is first needed.
template <typename Solver>
class Lanes {
 public:
  Lanes(const Device& device, std::function<Solver()> make_solver)
      : streams_(device), make_solver_(std::move(make_solver)) {}

  template <typename Enqueue>
  void run(const Batch& batch, const Stream& stream, const Enqueue& enqueue) {
    streams_.run(batch, stream, [&](const Turn& turn) {
      std::optional<Solver>& solver = solvers_[turn.lane];
      enqueue(solver ? *solver : solver.emplace(make_solver_()), turn);
    });
  }

 private:
  LaneStreams streams_;
  std::function<Solver()> make_solver_;
  std::array<std::optional<Solver>, kMostLanes> solvers_;
};

}  // namespace haliflow
