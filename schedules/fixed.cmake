# Values of the schedules that the solvers or other kernels depend on, so that no tuner may change them.

# These kernels pass polynomial expansions to each other, so they must agree on the layout.
foreach(kernel expand_5 expand_7 form_equations iterate_13 iterate_13_small iterate_15
        iterate_15_small)
  list(APPEND fixed_cuda_farneback_${kernel} interleaved:0)
  list(APPEND fixed_cpu_farneback_${kernel} interleaved:1)
endforeach()

# Likewise for the levels of belief propagation.
foreach(kernel bequeath decide inherit start sweep)
  foreach(type int16 float32)
    list(APPEND fixed_cuda_stereo_${kernel}_${type} interleaved:1)
    list(APPEND fixed_cpu_stereo_${kernel}_${type} interleaved:0)
  endforeach()
endforeach()

# The largest pyramid level that a kernel's twin for small levels takes.
foreach(kernel brox_relax farneback_iterate_13 farneback_iterate_15 tvl1_iterate)
  list(APPEND fixed_cpu_${kernel}_small most_pixels:100000)
endforeach()
set(fixed_cuda_brox_relax_small most_pixels:100000)
list(APPEND fixed_cuda_farneback_iterate_13_small most_pixels:70000)
list(APPEND fixed_cuda_farneback_iterate_15_small most_pixels:70000)
set(fixed_cuda_tvl1_iterate_small most_pixels:100000)

# The array operations, by generator.
set(fixed_cuda_array_fold rows:8 steps:16 finishing_lanes:48 max_registers:56)
set(fixed_cuda_array_fold_columns rows:32)
set(fixed_cuda_array_map takes_runs:1)
set(fixed_cpu_array_fold rows:1 steps:1 finishing_lanes:1)
set(fixed_cpu_array_fold_columns rows:1)
set(fixed_cpu_array_map takes_runs:0)
