// What generated code asks of its surroundings. Its `user_context` points to a KernelHost.
#pragma once

#include <HalideRuntime.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace haliflow::runtime {

struct GpuLaunch {
  const char* ptx = nullptr;
  const char* entry = nullptr;
  std::array<unsigned, 3> blocks = {1, 1, 1};
  std::array<unsigned, 3> threads = {1, 1, 1};
  unsigned shared_bytes = 0;
  /// Pointers to the values of the arguments.
  void** arguments = nullptr;
};

/// The freedom in the shape of a GPU tile: see schedules/recurrence/tile.h.
struct TileRequest {
  struct Axis {
    int image_size = 0;
    int patch = 0;
    int halo_threads = 0;
  };

  int max_threads = 0;
  Axis across;
  Axis down;
};

/// Exceptions must not pass through generated code, so each call reports by its result. A device
/// overrides the calls that its kernels make.
class KernelHost {
 public:
  virtual void report_error(const char* message) noexcept = 0;
  virtual int parallel_for(halide_task_t /*task*/, int /*first*/, int /*count*/,
                           std::uint8_t* /*closure*/) noexcept {
    return halide_error_code_unimplemented;
  }
  virtual int launch_on_gpu(const GpuLaunch& /*launch*/) noexcept {
    return halide_error_code_unimplemented;
  }
  virtual std::array<int, 2> tile_threads(const TileRequest& /*request*/) noexcept { return {}; }

  /// The code of the pipeline that is running.
  const char* current_ptx = nullptr;

 protected:
  ~KernelHost() = default;
};

}  // namespace haliflow::runtime
