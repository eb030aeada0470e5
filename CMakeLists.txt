cmake_minimum_required(VERSION 3.28)
project(haliflow VERSION 0.1.0 LANGUAGES C CXX)

option(HALIFLOW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HALIFLOW_BUILD_TOOLS "Build the command and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(HALIFLOW_WITH_OPENCV "Time OpenCV in the benchmark, if it is installed" ON)
option(HALIFLOW_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(HALIFLOW_KERNELS_FROM "$ENV{HALIFLOW_KERNELS_FROM}"
    CACHE PATH "A finished build of the same sources, whose kernels this one takes")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(HaliflowDependencies)

add_library(haliflow_settings INTERFACE)
target_include_directories(haliflow_settings INTERFACE ${PROJECT_SOURCE_DIR}
                                                       ${PROJECT_SOURCE_DIR}/include)
target_compile_options(haliflow_settings INTERFACE -Wall -Wextra -Wpedantic -Wshadow
                       $<$<BOOL:${HALIFLOW_WARNINGS_AS_ERRORS}>:-Werror>)

add_subdirectory(schedules EXCLUDE_FROM_ALL)
add_subdirectory(generators EXCLUDE_FROM_ALL)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_subdirectory(runtime)
add_subdirectory(src)
if(HALIFLOW_BUILD_TOOLS)
  add_subdirectory(examples)
  add_subdirectory(tools)
  add_subdirectory(bench)
  add_subdirectory(python)
endif()
if(HALIFLOW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
