# Compiles generators ahead of time, and joins the results into one object.

include(${PROJECT_SOURCE_DIR}/schedules/tuning.cmake)
set(cpu_targets x86-64-linux-avx512_skylake x86-64-linux-avx2 x86-64-linux)
set(cuda_targets x86-64-linux-cuda-cuda_capability_70)
set(kernel_dir ${CMAKE_CURRENT_BINARY_DIR})

# runtime/halide_hooks.cpp stands in for all of Halide's CUDA runtime, so only the CPU's is built.
add_halide_runtime(cpu_halide_runtime NO_DEFAULT_TARGETS TARGETS x86-64-linux)
add_library(cuda_halide_runtime INTERFACE)

# add_kernel(NAME SOURCE [GENERATOR_PARAMETER=VALUE...] [SAME_CPU_AS OTHER])
#
# Gives the solvers haliflow::kernels::NAME, in "kernels/NAME.h". Each source is a program of its
# own, so that an edit rebuilds only its kernels. SAME_CPU_AS is for a kernel that differs from
# OTHER only in its tuning for the GPU.
function(add_kernel name source)
  string(MAKE_C_IDENTIFIER "generate_${source}" generator)
  if(NOT TARGET ${generator})
    add_executable(${generator} ${source})
    target_link_libraries(${generator} PRIVATE haliflow_schedules Halide::Generator)
    target_precompile_headers(${generator} REUSE_FROM haliflow_schedules)
  endif()

  cmake_parse_arguments(PARSE_ARGV 2 arg "" SAME_CPU_AS "")
  set(cuda_kernel ${name})
  set(cpu_kernel ${name})
  if(arg_SAME_CPU_AS)
    set(cpu_kernel ${arg_SAME_CPU_AS})
  endif()

  foreach(device cpu cuda)
    set(tuning ${tuning_${device}_${${device}_kernel}})
    list(JOIN tuning "," tuning_text)
    set(extra_outputs STMT statement_file)
    if(device STREQUAL "cuda")
      list(APPEND extra_outputs DEVICE_CODE ptx_file)
    endif()
    if(${device}_kernel STREQUAL name)
      add_halide_library(
        ${name}_${device} FROM ${generator} GENERATOR kernel
        FUNCTION_NAME haliflow_${name}_${device}
        TARGETS ${${device}_targets} FEATURES user_context no_bounds_query
        PARAMS tuning=${tuning_text}, ${arg_UNPARSED_ARGUMENTS}
        USE_RUNTIME ${device}_halide_runtime ${extra_outputs})
      set_property(GLOBAL APPEND PROPERTY kernel_libraries ${name}_${device})
    endif()

    # The values that the launch layer and the solvers need too: see runtime::KernelTraits.
    list(FILTER tuning INCLUDE REGEX "^(fused_steps|interleaved|max_registers):")
    list(SORT tuning)
    list(TRANSFORM tuning REPLACE "(.+):(.+)" ".\\1 = \\2")
    list(JOIN tuning ", " ${device}_traits)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/kernel.h.in ${kernel_dir}/kernels/${name}.h @ONLY)
  set_property(GLOBAL APPEND PROPERTY kernel_names ${name})
endfunction()

# Makes the library haliflow_kernels, in which every symbol of Halide's runtime is local. They are
# weak, so they would otherwise merge with those of an application that uses Halide itself.
function(link_kernels)
  get_property(libraries GLOBAL PROPERTY kernel_libraries)
  list(APPEND libraries cpu_halide_runtime)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  add_custom_command(
    OUTPUT kernels.o
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -z noexecstack -o kernels.o
            $<TARGET_OBJECTS:haliflow_halide_hooks> --whole-archive ${archives}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=haliflow_* kernels.o
    DEPENDS haliflow_halide_hooks $<TARGET_OBJECTS:haliflow_halide_hooks> ${libraries}
    VERBATIM)
  add_library(haliflow_kernels STATIC kernels.o)
  set_target_properties(haliflow_kernels PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(haliflow_kernels SYSTEM INTERFACE ${kernel_dir})
  target_link_libraries(haliflow_kernels INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()
