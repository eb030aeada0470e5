// Several pairs at once: one small pair fills neither a GPU nor many cores.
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
  /// Work on host images makes its thread wait, so each lane then gets a thread.
  bool has_host_images = false;
};

/// One item of a batch, on its lane.
struct Turn {
  int item;
  int lane;
  /// The GPU, or the lane's share of the CPU.
  const Device& device;
  const Stream& stream;
  /// Whether the lane's last item was the one before this.
  bool follows;
};

/// Spreads a batch over a GPU's streams or the CPU's threads. It serves one thread at a time.
class Dispatcher {
 public:
  using Enqueue = std::function<void(const Turn&)>;

  /// `cpu_threads` is what a CPU device was made with.
  Dispatcher(Device device, int cpu_threads);

  /// Calls `enqueue` for each item. What it queues comes after the earlier work of `stream`, and
  /// before its later work.
  void run(const Batch& batch, const Stream& stream, const Enqueue& enqueue);

 private:
  void run_on_cpu(const Batch& batch, int lanes, const Enqueue& enqueue);
  void run_on_gpu(const Batch& batch, int lanes, const Stream& stream, const Enqueue& enqueue);

  Device device_;
  int cpu_threads_;
  std::vector<Device> cpu_shares_;
  /// Of the lanes after the first, which uses the caller's.
  std::vector<Stream> streams_;
};

/// A Dispatcher with a solver on each lane, which is made when it is first needed.
template <typename Solver>
class Lanes {
 public:
  using Make = std::function<Solver(const Device&)>;

  Lanes(const Device& device, int cpu_threads, Make make_solver)
      : dispatcher_(device, cpu_threads), make_solver_(std::move(make_solver)) {}

  template <typename Enqueue>
  void run(const Batch& batch, const Stream& stream, const Enqueue& enqueue) {
    dispatcher_.run(batch, stream, [&](const Turn& turn) {
      std::optional<Lane>& lane = lanes_[turn.lane];
      if (!lane || &lane->device.backend() != &turn.device.backend()) {
        lane = Lane{turn.device, make_solver_(turn.device)};
      }
      enqueue(lane->solver, turn);
    });
  }

 private:
  struct Lane {
    Device device;
    Solver solver;
  };

  Dispatcher dispatcher_;
  Make make_solver_;
  std::array<std::optional<Lane>, kMostLanes> lanes_;
};

}  // namespace haliflow
