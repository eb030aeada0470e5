# Compiles generators ahead of time, and joins the results into one object. An application's own
# kernels go through these functions too, from its directories.

set_property(GLOBAL PROPERTY haliflow_source_dir ${PROJECT_SOURCE_DIR})

# runtime/halide_hooks.cpp stands in for all of Halide's CUDA runtime, so only the CPU's is built.
add_halide_runtime(cpu_halide_runtime NO_DEFAULT_TARGETS TARGETS x86-64-linux)
add_library(cuda_halide_runtime INTERFACE)

function(haliflow_add_generator generator)
  add_executable(${generator} ${ARGN})
  target_link_libraries(${generator} PRIVATE haliflow_schedules Halide::Generator)
endfunction()

# Makes the library NAME_DEVICE, with the values of schedules/tuning.cmake for TUNED_AS.
function(haliflow_compile_kernel name generator device tuned_as)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "FEATURES;PARAMETERS")
  get_property(tuning GLOBAL PROPERTY haliflow_tuning_${device}_${tuned_as})
  list(JOIN tuning "," tuning_text)
  set(targets x86-64-linux-avx512_skylake x86-64-linux-avx2 x86-64-linux)
  # With several targets Halide declares a statement file that it never writes, and so always reruns.
  set(extra_outputs)
  if(device STREQUAL "cuda")
    set(targets x86-64-linux-cuda-cuda_capability_70)
    set(extra_outputs STMT statement_file DEVICE_CODE ptx_file)
  endif()
  add_halide_library(
    ${name}_${device} FROM ${generator} GENERATOR kernel
    FUNCTION_NAME haliflow_${name}_${device}
    TARGETS ${targets} FEATURES user_context no_bounds_query ${arg_FEATURES}
    PARAMS tuning=${tuning_text}, ${arg_PARAMETERS}
    USE_RUNTIME ${device}_halide_runtime ${extra_outputs})
endfunction()

# Makes the static library NAME, in which every symbol of Halide's runtime is local. They are weak,
# so they would otherwise merge with those of an application that uses Halide itself.
function(haliflow_join_kernels name)
  set(libraries ${ARGN} cpu_halide_runtime)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>\n" OUTPUT_VARIABLE archives)
  string(CONCAT archives ${archives})
  file(GENERATE OUTPUT ${name}.archives CONTENT "${archives}")
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -z noexecstack -o ${name}.o
            $<TARGET_OBJECTS:haliflow_halide_hooks> --whole-archive @${name}.archives
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=haliflow_*_cpu
            --keep-global-symbol=haliflow_*_cuda ${name}.o
    DEPENDS haliflow_halide_hooks $<TARGET_OBJECTS:haliflow_halide_hooks> ${libraries}
    VERBATIM)
  add_library(${name} STATIC ${name}.o)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

include(${PROJECT_SOURCE_DIR}/schedules/tuning.cmake)
get_directory_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^tuning_")
foreach(variable IN LISTS variables)
  set_property(GLOBAL PROPERTY haliflow_${variable} ${${variable}})
endforeach()

# add_kernel(NAME SOURCE [GENERATOR_PARAMETER=VALUE...] [SAME_CPU_AS OTHER] [TUNED_AS ROW]
#            [LINK LIBRARY] [FEATURES HALIDE_FEATURE...])
#
# Gives the solvers haliflow::kernels::NAME, in "kernels/NAME.h". Each source is a program of its
# own, so that an edit rebuilds only its kernels. SAME_CPU_AS is for a kernel that differs from
# OTHER only in its tuning for the GPU.
function(add_kernel name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "SAME_CPU_AS;TUNED_AS;LINK" FEATURES)
  string(MAKE_C_IDENTIFIER "generate_${source}" generator)
  if(NOT TARGET ${generator})
    haliflow_add_generator(${generator} ${source})
    target_link_libraries(${generator} PRIVATE ${arg_LINK})
    target_precompile_headers(${generator} REUSE_FROM haliflow_schedules)
  endif()

  set(cuda_kernel ${name})
  set(cpu_kernel ${name})
  if(arg_SAME_CPU_AS)
    set(cpu_kernel ${arg_SAME_CPU_AS})
  endif()

  foreach(device cpu cuda)
    set(row ${${device}_kernel})
    if(arg_TUNED_AS)
      set(row ${arg_TUNED_AS})
    endif()
    if(${device}_kernel STREQUAL name)
      haliflow_compile_kernel(${name} ${generator} ${device} ${row} FEATURES ${arg_FEATURES}
                              PARAMETERS ${arg_UNPARSED_ARGUMENTS})
      set_property(GLOBAL APPEND PROPERTY kernel_libraries ${name}_${device})
    endif()

    # The values that the launch layer and the solvers need too: see runtime::KernelTraits.
    set(traits ${tuning_${device}_${row}})
    set_property(GLOBAL PROPERTY haliflow_tuning_${device}_${name} ${traits})
    list(FILTER traits INCLUDE REGEX "^(fused_steps|interleaved|max_registers|rows|starts_early|steps):")
    list(SORT traits)
    list(TRANSFORM traits REPLACE "(.+):(.+)" ".\\1 = \\2")
    list(JOIN traits ", " ${device}_traits)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/kernel.h.in kernels/${name}.h @ONLY)
  set_property(GLOBAL APPEND PROPERTY kernel_names ${name})
endfunction()

# Makes the library haliflow_kernels.
function(link_kernels)
  get_property(libraries GLOBAL PROPERTY kernel_libraries)
  haliflow_join_kernels(haliflow_kernels ${libraries})
  target_include_directories(haliflow_kernels SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Makes it from the folder `generators` of another build.
function(import_kernels folder)
  add_library(haliflow_kernels STATIC IMPORTED GLOBAL)
  set_target_properties(haliflow_kernels PROPERTIES IMPORTED_LOCATION ${folder}/libhaliflow_kernels.a)
  target_include_directories(haliflow_kernels INTERFACE ${folder})
  target_link_libraries(haliflow_kernels INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()
