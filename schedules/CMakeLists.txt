add_library(
  haliflow_schedules STATIC
  cpu_prefetch.cpp
  estimates.cpp
  farneback/iterate.cpp
  gpu_loads.cpp
  gpu_math.cpp
  per_pixel.cpp
  recurrence/cpu.cpp
  recurrence/gpu.cpp
  recurrence/patch_step.cpp
  recurrence/resident_loop.cpp
  schedule.cpp
  stereo/levels.cpp)
target_link_libraries(haliflow_schedules PUBLIC Halide::Halide haliflow_settings)
# Generators run for moments, so their own compile time counts for more than their speed.
target_compile_options(haliflow_schedules PUBLIC -O0)
target_precompile_headers(haliflow_schedules PRIVATE <Halide.h>)
target_compile_features(haliflow_schedules PUBLIC cxx_std_23)

add_library(haliflow_array_schedules STATIC array/instructions.cpp array/fold.cpp array/last_block.cpp array/map.cpp
                                            array/marked_loops.cpp array/wide_access.cpp)
target_link_libraries(haliflow_array_schedules PUBLIC haliflow_schedules)
target_precompile_headers(haliflow_array_schedules REUSE_FROM haliflow_schedules)
