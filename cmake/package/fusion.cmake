# Installed as share/haliflow/CMakeLists.txt: the part of haliflow's build that haliflow_add_fused needs.
if(CMAKE_VERSION VERSION_LESS 3.28)
  message(FATAL_ERROR "haliflow_add_fused needs CMake 3.28 or later, as Halide does")
endif()
cmake_minimum_required(VERSION 3.28)
project(haliflow_fusion LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(HaliflowSettings)
include(HaliflowDependencies)
add_subdirectory(schedules)
include(HaliflowKernels)
