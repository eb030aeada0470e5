# The tuned values of each kernel, for each kind of device. The schedules say what they mean;
# max_registers caps a GPU thread's registers, and times a block's threads must not exceed 65,536.

# H100
set(tuning_cuda_blur_and_sample_across run:2)
set(tuning_cuda_blur_and_sample_down run:4)
set(tuning_cuda_brox_relax
    fused_steps:5 patch_width:4 patch_height:2 max_threads:512 max_registers:128)
set(tuning_cuda_farneback_iterate_13
    tile_width:48 tile_height:32 threads:384 column_run:8 max_registers:56)
set(tuning_cuda_farneback_iterate_13_small
    tile_width:16 tile_height:16 threads:800 column_run:2 max_registers:80)
set(tuning_cuda_farneback_iterate_15
    tile_width:40 tile_height:32 threads:384 column_run:8 max_registers:56)
set(tuning_cuda_farneback_iterate_15_small
    tile_width:16 tile_height:16 threads:928 column_run:2 max_registers:64)
foreach(scale 2 3 4 5 6)
  set(tuning_cuda_superres_back_project_${scale} tile_height:8)
endforeach()
set(tuning_cuda_superres_back_project_7 tile_height:6)
set(tuning_cuda_superres_back_project_8 tile_height:3)
set(tuning_cuda_tvl1_iterate
    fused_steps:8 patch_width:4 patch_height:2 max_threads:512 max_registers:128)
set(tuning_cuda_tvl1_iterate_illumination
    fused_steps:8 patch_width:4 patch_height:2 max_threads:384 max_registers:168)

# x86-64
set(tuning_cpu_brox_relax fused_steps:5 tile_width:320 tile_height:48)
set(tuning_cpu_farneback_iterate_13 tile_width:512 tile_height:64)
set(tuning_cpu_farneback_iterate_15 tile_width:512 tile_height:64)
set(tuning_cpu_tvl1_iterate fused_steps:4 tile_width:640 tile_height:32)
set(tuning_cpu_tvl1_iterate_illumination fused_steps:4 tile_width:640 tile_height:32)

# These kernels pass polynomial expansions to each other, so they must agree on the layout.
foreach(kernel expand_5 expand_7 form_equations iterate_13 iterate_13_small iterate_15
        iterate_15_small)
  list(APPEND tuning_cuda_farneback_${kernel} interleaved:0)
  list(APPEND tuning_cpu_farneback_${kernel} interleaved:1)
endforeach()

# Likewise for the levels of belief propagation.
foreach(kernel bequeath decide inherit start sweep)
  foreach(type int16 float32)
    list(APPEND tuning_cuda_stereo_${kernel}_${type} interleaved:1)
    list(APPEND tuning_cpu_stereo_${kernel}_${type} interleaved:0)
  endforeach()
endforeach()

# The array operations, by generator. starts_early is explained in runtime/cuda/ptx_edits.h.
set(tuning_cuda_array_fold rows:8 steps:16 finishing_lanes:48 max_registers:56 starts_early:1)
set(tuning_cuda_array_fold_columns rows:32 starts_early:1)
set(tuning_cuda_array_map takes_runs:1 starts_early:1)
set(tuning_cuda_array_move starts_early:1)
set(tuning_cuda_array_resize starts_early:1)
set(tuning_cuda_array_smooth starts_early:1)
set(tuning_cuda_array_split starts_early:1)
set(tuning_cpu_array_fold rows:1 steps:1 finishing_lanes:1)
set(tuning_cpu_array_fold_columns rows:1)
set(tuning_cpu_array_map takes_runs:0)
