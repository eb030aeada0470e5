# The tuned values of each kernel, for each kind of device. The schedules say what they mean;
# max_registers caps a GPU thread's registers, and times max_threads must not exceed 65,536.

# H100
set(tuning_cuda_tvl1_iterate
    fused_steps:8 patch_width:4 patch_height:2 max_threads:512 max_registers:128)
set(tuning_cuda_tvl1_iterate_illumination
    fused_steps:8 patch_width:4 patch_height:2 max_threads:384 max_registers:168)

# x86-64
set(tuning_cpu_tvl1_iterate fused_steps:4 tile_width:640 tile_height:32)
set(tuning_cpu_tvl1_iterate_illumination fused_steps:4 tile_width:640 tile_height:32)
