# Compiles generators ahead of time, and joins the results into one object. An application's own
# kernels go through these functions too, from its directories.

include(${PROJECT_SOURCE_DIR}/schedules/tuning.cmake)

# runtime/halide_hooks.cpp stands in for all of Halide's CUDA runtime, so only the CPU's is built.
add_halide_runtime(cpu_halide_runtime NO_DEFAULT_TARGETS TARGETS x86-64-linux)
add_library(cuda_halide_runtime INTERFACE)

add_library(haliflow_halide_hooks OBJECT ${PROJECT_SOURCE_DIR}/runtime/halide_hooks.cpp)
target_link_libraries(haliflow_halide_hooks PRIVATE haliflow_settings Halide::Runtime)
set_target_properties(haliflow_halide_hooks PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Only the symbols of machine code can be made local.
target_compile_options(haliflow_halide_hooks PRIVATE -fno-lto)

# All of a fused expression's generator but the expression.
foreach(generator map fold)
  add_library(haliflow_fused_${generator} OBJECT ${PROJECT_SOURCE_DIR}/generators/array/fused.cpp
                                                 ${PROJECT_SOURCE_DIR}/generators/array/${generator}.cpp)
  target_link_libraries(haliflow_fused_${generator} PUBLIC haliflow_array_schedules Halide::Generator)
  target_precompile_headers(haliflow_fused_${generator} REUSE_FROM haliflow_schedules)
endforeach()

# Makes the library NAME_DEVICE, with the tuned and the fixed values of TUNED_AS.
function(haliflow_compile_kernel name generator device tuned_as)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "FEATURES;PARAMETERS")
  haliflow_schedule_values(${device} ${tuned_as} tuning fixed)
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
    PARAMS tuning=${tuning}, fixed=${fixed}, ${arg_PARAMETERS}
    USE_RUNTIME ${device}_halide_runtime ${extra_outputs})
endfunction()

function(haliflow_archive_kernels name object)
  add_library(${name} STATIC ${object})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} INTERFACE pthread ${CMAKE_DL_LIBS})
endfunction()

# Makes the static library NAME, in which every symbol of Halide's runtime is local. They are weak,
# so they would otherwise merge with those of an application that uses Halide itself.
function(haliflow_join_kernels name)
  set(libraries ${ARGN} cpu_halide_runtime)
  list(TRANSFORM libraries REPLACE ".+" "\"$<TARGET_FILE:\\0>\"\n" OUTPUT_VARIABLE archives)
  string(CONCAT archives ${archives})
  file(GENERATE OUTPUT ${name}$<CONFIG>.archives CONTENT "${archives}")
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -z noexecstack -o ${name}.o
            $<TARGET_OBJECTS:haliflow_halide_hooks> --whole-archive @${name}$<CONFIG>.archives
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=haliflow_*_cpu
            --keep-global-symbol=haliflow_*_cuda ${name}.o
    DEPENDS haliflow_halide_hooks $<TARGET_OBJECTS:haliflow_halide_hooks> ${libraries}
    VERBATIM)
  haliflow_archive_kernels(${name} ${name}.o)
endfunction()

# add_kernel(NAME SOURCE [GENERATOR_PARAMETER=VALUE...] [TUNED_AS ROW] [LINK LIBRARY]
#            [FEATURES HALIDE_FEATURE...])
#
# Gives the solvers haliflow::kernels::NAME, in "kernels/NAME.h". Each source is a program of its
# own, so that an edit rebuilds only its kernels. Kernels that are TUNED_AS one row of the tables
# share its values, and the tuner times the first of them.
function(add_kernel name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "TUNED_AS;LINK" FEATURES)
  string(MAKE_C_IDENTIFIER "generate_${source}" generator)
  if(NOT TARGET ${generator})
    add_executable(${generator} ${source})
    target_link_libraries(${generator} PRIVATE haliflow_schedules Halide::Generator ${arg_LINK})
    target_precompile_headers(${generator} REUSE_FROM haliflow_schedules)
  endif()

  set(row ${name})
  if(arg_TUNED_AS)
    set(row ${arg_TUNED_AS})
  endif()

  foreach(device cpu cuda)
    if(NOT HALIFLOW_KERNELS_FROM)
      haliflow_compile_kernel(${name} ${generator} ${device} ${row} FEATURES ${arg_FEATURES}
                              PARAMETERS ${arg_UNPARSED_ARGUMENTS})
      set_property(GLOBAL APPEND PROPERTY haliflow_kernel_libraries ${name}_${device})
    endif()

    haliflow_offer_to_tuner(${device} ${row} ${name} ${generator} ${arg_UNPARSED_ARGUMENTS})

    # The values that the launch layer and the solvers need too: see runtime::KernelTraits.
    haliflow_schedule_values(${device} ${row} tuning fixed)
    string(REPLACE "," ";" traits "${tuning},${fixed}")
    set_property(GLOBAL PROPERTY haliflow_traits_${device}_${name} ${traits})
    list(FILTER traits INCLUDE REGEX "^(fused_steps|interleaved|max_registers|most_pixels|rows|steps):")
    list(SORT traits)
    list(TRANSFORM traits REPLACE "(.+):(.+)" ".\\1 = \\2")
    list(JOIN traits ", " ${device}_traits)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/kernel.h.in kernels/${name}.h @ONLY)
  set_property(GLOBAL APPEND PROPERTY haliflow_kernel_names ${name})
endfunction()

# Adds NAME and NAME_small, which differ only in their tuning. See src/level_kernel.h.
function(add_level_kernels name)
  add_kernel(${name} ${ARGN})
  add_kernel(${name}_small ${ARGN})
endfunction()

# Makes the library haliflow_kernels, from this build's kernels or those of HALIFLOW_KERNELS_FROM.
# Its property `kernel_folder` says where their headers and PTX are.
function(link_kernels)
  haliflow_check_tables()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel_digest.cmake)
  if(HALIFLOW_KERNELS_FROM)
    get_filename_component(folder ${HALIFLOW_KERNELS_FROM}/generators ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
    # Sources can change without a new configuration, so each build checks again.
    set(check ${CMAKE_COMMAND} -DCHECK=${folder} -P ${script})
    execute_process(COMMAND ${check} COMMAND_ERROR_IS_FATAL ANY)
    add_custom_target(haliflow_kernel_digest COMMAND ${check} VERBATIM)
    haliflow_archive_kernels(haliflow_kernels ${folder}/haliflow_kernels.o)
    add_dependencies(haliflow_kernels haliflow_kernel_digest)
  else()
    set(folder ${CMAKE_CURRENT_BINARY_DIR})
    get_property(libraries GLOBAL PROPERTY haliflow_kernel_libraries)
    haliflow_join_kernels(haliflow_kernels ${libraries})
    add_custom_target(haliflow_kernel_digest COMMAND ${CMAKE_COMMAND} -DRECORD=${folder} -P ${script}
                      VERBATIM)
    add_dependencies(haliflow_kernel_digest haliflow_kernels)
  endif()
  set_target_properties(haliflow_kernels PROPERTIES kernel_folder ${folder})
  target_include_directories(haliflow_kernels SYSTEM INTERFACE
                             "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR};${folder}>")
endfunction()
