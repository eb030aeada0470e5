# The kernels of the array operations, and the user's own.

add_library(haliflow_array_operations STATIC array/folds.cpp array/maps.cpp)
target_link_libraries(haliflow_array_operations PUBLIC haliflow_array_schedules)
target_precompile_headers(haliflow_array_operations REUSE_FROM haliflow_schedules)

# The library checks its arguments itself, and for a small image Halide's checks take longer than
# the work.
function(add_array_kernel name generator)
  add_kernel(${name} array/${generator}.cpp ${ARGN} TUNED_AS array_${generator}
             LINK haliflow_array_operations FEATURES no_asserts)
endfunction()

# A row of generators/array/table.cmake.
function(array_kernels generator)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TYPES;CHANNELS")
  if(NOT arg_CHANNELS)
    set(arg_CHANNELS 1)
  endif()
  foreach(operation IN LISTS arg_UNPARSED_ARGUMENTS)
    foreach(types IN LISTS arg_TYPES)
      string(REPLACE ":" ";" types ${types})
      list(GET types 0 from)
      list(GET types -1 to)
      foreach(channels IN LISTS arg_CHANNELS)
        set(name array_${operation}_${from}_${to}_${channels})
        add_array_kernel(${name} ${generator} operation=${operation} from=${from} to=${to}
                         channels=${channels})
        set_property(GLOBAL APPEND_STRING PROPERTY array_includes "#include \"kernels/${name}.h\"\n")
        set_property(GLOBAL APPEND_STRING PROPERTY array_rows
                     " \\\n  ROW(${generator}, ${operation}, ${from}, ${to}, ${channels}, ${name})")
      endforeach()
    endforeach()
    set_property(GLOBAL APPEND PROPERTY array_operations ${operation})
  endforeach()
endfunction()

# Writes the table for C++.
function(write_array_table)
  get_property(includes GLOBAL PROPERTY array_includes)
  get_property(rows GLOBAL PROPERTY array_rows)
  get_property(operations GLOBAL PROPERTY array_operations)
  list(JOIN operations ", " operations)
  file(CONFIGURE OUTPUT kernels/array_includes.h CONTENT "#pragma once\n${includes}")
  file(CONFIGURE OUTPUT kernels/array_table.h CONTENT
       "#pragma once\n#define HALIFLOW_ARRAY_OPERATIONS ${operations}\n#define HALIFLOW_ARRAY_KERNELS(ROW)${rows}\n")
endfunction()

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
  get_property(root GLOBAL PROPERTY haliflow_source_dir)
  set(generator map)
  set(to ${arg_RESULT})
  set(sums false)
  if(arg_RESULT STREQUAL "sum")
    set(generator fold)
    set(to f64)
    set(sums true)
  endif()

  haliflow_add_generator(generate_${name} ${source} ${root}/generators/array/${generator}.cpp
                         ${root}/generators/array/fused.cpp)
  target_link_libraries(generate_${name} PRIVATE haliflow_array_schedules)
  foreach(device cpu cuda)
    haliflow_compile_kernel(${name} generate_${name} ${device} array_${generator} FEATURES no_asserts
                            PARAMETERS from=${arg_TYPE} to=${to})
  endforeach()
  haliflow_join_kernels(${name} ${name}_cpu ${name}_cuda)
  configure_file(${root}/cmake/fused.h.in ${name}_include/${name}.h @ONLY)
  target_include_directories(${name} SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/${name}_include)
  target_link_libraries(${name} INTERFACE haliflow::haliflow)
endfunction()
