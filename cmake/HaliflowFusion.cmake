# An application's own array kernels. The installed package has this file too.
cmake_policy(VERSION 4.4)

# haliflow_add_fused(NAME SOURCE TYPE type [RESULT type|sum])
#
# Compiles the expression in SOURCE into the library NAME, whose "NAME.h" declares the
# haliflow::Fused called NAME. See docs/arrays.md.
function(haliflow_add_fused name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "TYPE;RESULT" "")
  set(types u8 s8 u16 s16 s32 f32 f64)
  if(NOT arg_RESULT)
    set(arg_RESULT ${arg_TYPE})
  endif()
  if(NOT arg_TYPE IN_LIST types OR NOT (arg_RESULT IN_LIST types OR arg_RESULT STREQUAL "sum"))
    message(FATAL_ERROR "${name}: TYPE must be one of ${types}, and RESULT one of them or sum")
  endif()
  set(generator map)
  set(to ${arg_RESULT})
  set(sums false)
  if(arg_RESULT STREQUAL "sum")
    set(generator fold)
    set(to f64)
    set(sums true)
  endif()

  # The installed package leaves this to the first call, so that other applications need no Halide.
  if(NOT TARGET haliflow_schedules)
    add_subdirectory(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/.. haliflow_fusion EXCLUDE_FROM_ALL)
  endif()

  add_executable(generate_${name} ${source})
  target_link_libraries(generate_${name} PRIVATE haliflow_fused_${generator})
  # The prefix keeps any name apart from the library's own kernels.
  set(kernel fused_${name})
  foreach(device cpu cuda)
    haliflow_compile_kernel(${kernel} generate_${name} ${device} array_${generator} FEATURES no_asserts
                            PARAMETERS from=${arg_TYPE} to=${to})
  endforeach()
  haliflow_join_kernels(${name} ${kernel}_cpu ${kernel}_cuda)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fused.h.in ${name}_include/${name}.h @ONLY)
  target_include_directories(${name} SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/${name}_include)
  target_link_libraries(${name} INTERFACE haliflow::haliflow)
endfunction()
