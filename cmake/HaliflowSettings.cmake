# How haliflow's own sources are compiled, whatever an enclosing project has chosen for its own.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "haliflow needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer one, and use a new build folder.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Sources reuse the names in their unnamed namespaces.
set(CMAKE_UNITY_BUILD OFF)
# Generators share a precompiled header with a library, so their flags must agree.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
# With no build type, CMake would not optimise at all.
add_compile_options($<$<CONFIG:>:-O3>)

add_library(haliflow_settings INTERFACE)
target_include_directories(haliflow_settings INTERFACE ${PROJECT_SOURCE_DIR}
                                                       ${PROJECT_SOURCE_DIR}/include)
target_compile_options(haliflow_settings INTERFACE -Wall -Wextra -Wpedantic -Wshadow
                       $<$<BOOL:${HALIFLOW_WARNINGS_AS_ERRORS}>:-Werror>)
