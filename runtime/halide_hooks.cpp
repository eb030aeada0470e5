// Replaces weak functions of Halide's runtime. This file is linked into one object with the
// kernels, where its symbols become local, so it calls the rest of the library only through
// KernelHost.

#include <HalideRuntime.h>

#include <cstdlib>
#include <cstring>
#include <mutex>

#include "runtime/kernel_host.h"

namespace {

using haliflow::runtime::KernelHost;

KernelHost& host(void* user_context) {
  return *static_cast<KernelHost*>(user_context);
}

bool has_feature(const uint64_t* features, halide_target_feature_t feature) {
  return ((features[feature / 64] >> (feature % 64)) & 1) != 0;
}

}  // namespace

extern "C" {

void halide_error(void* user_context, const char* message) {
  if (user_context != nullptr) {
    host(user_context).report_error(message);
  }
}

int halide_do_par_for(void* user_context, halide_task_t task, int min, int size, uint8_t* closure) {
  return host(user_context).parallel_for(task, min, size, closure);
}

// HALIFLOW_CPU_LIMIT=avx2 or baseline rules out the wider instruction sets.
int halide_can_use_target_features(int count, const uint64_t* features) {
  const char* limit = std::getenv("HALIFLOW_CPU_LIMIT");
  const auto limited_to = [&](const char* name) {
    return limit != nullptr && std::strcmp(limit, name) == 0;
  };
  if (limited_to("baseline") ||
      (limited_to("avx2") && has_feature(features, halide_target_feature_avx512_skylake))) {
    return 0;
  }
  // ThreadSanitizer cannot follow Halide's own lock, and takes a wait on it for a race.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  return halide_default_can_use_target_features(count, features);
}

// Buffers arrive on the device, and pipelines allocate none, so there is nothing to manage.
const halide_device_interface_t* halide_cuda_device_interface() {
  return nullptr;
}

int halide_device_malloc(void* user_context, halide_buffer_t* /*buf*/,
                         const halide_device_interface_t* /*device_interface*/) {
  halide_error(user_context, "its schedule keeps a Func in device memory");
  return halide_error_code_device_malloc_failed;
}

int halide_copy_to_device(void* /*user_context*/, halide_buffer_t* /*buf*/,
                          const halide_device_interface_t* /*device_interface*/) {
  return 0;
}

int halide_cuda_initialize_kernels(void* user_context, void** /*state*/, const char* ptx,
                                   int /*size*/) {
  host(user_context).current_ptx = ptx;
  return 0;
}

void halide_cuda_finalize_kernels(void* /*user_context*/, void* /*state*/) {}

int halide_cuda_run(void* user_context, void* /*state*/, const char* entry, int blocks_x,
                    int blocks_y, int blocks_z, int threads_x, int threads_y, int threads_z,
                    int shared_bytes, const size_t* sizes, void** arguments,
                    const int8_t* is_buffer) {
  // The list is the caller's temporary, so it can be translated in place.
  for (int i = 0; sizes[i] != 0; ++i) {
    if (is_buffer[i] != 0) {
      arguments[i] = &static_cast<halide_buffer_t*>(arguments[i])->device;
    }
  }
  const auto count = [](int value) { return static_cast<unsigned>(value); };
  return host(user_context)
      .launch_on_gpu({host(user_context).current_ptx,
                      entry,
                      {count(blocks_x), count(blocks_y), count(blocks_z)},
                      {count(threads_x), count(threads_y), count(threads_z)},
                      count(shared_bytes),
                      arguments});
}

int haliflow_tile_threads(void* user_context, int axis, int max_threads, int width, int patch_width,
                          int halo_across, int height, int patch_height, int halo_down) {
  return host(user_context)
      .tile_threads({max_threads,
                     {width, patch_width, halo_across},
                     {height, patch_height, halo_down}})[axis];
}

}  // extern "C"
