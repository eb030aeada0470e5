# Installed as share/haliflow/CMakeLists.txt: the part of haliflow's build that haliflow_add_fused needs.
cmake_minimum_required(VERSION 4.4)
project(haliflow_fusion LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(HaliflowSettings)
include(HaliflowDependencies)
add_subdirectory(schedules)
include(HaliflowKernels)
