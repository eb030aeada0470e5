# The kernels of the array operations.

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
