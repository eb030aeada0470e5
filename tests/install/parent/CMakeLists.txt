# A project that fetches haliflow from URL. Its own settings are not those that haliflow needs.
cmake_minimum_required(VERSION 4.4)
project(parent LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(FetchContent)
FetchContent_Declare(haliflow GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(haliflow)

add_subdirectory(${haliflow_SOURCE_DIR}/examples/flow_files flow_files)
add_subdirectory(${haliflow_SOURCE_DIR}/examples/fusion fusion)

if(CMAKE_BUILD_TYPE OR NOT BUILD_SHARED_LIBS OR NOT CMAKE_CXX_STANDARD EQUAL 14)
  message(FATAL_ERROR "haliflow changed the parent's settings")
endif()
foreach(target haliflow-tests haliflow-bench haliflow_command haliflow_shared)
  if(TARGET ${target})
    message(FATAL_ERROR "haliflow added ${target} to the parent's build")
  endif()
endforeach()
# Halide, Threads and pkg-config are found in the usual way, and shared with the parent.
get_property(entries DIRECTORY PROPERTY CACHE_VARIABLES)
list(FILTER entries EXCLUDE REGEX "^(_|CMAKE|FETCHCONTENT|FIND_PACKAGE|GIT|Halide|PKG_CONFIG|prefix_result)")
list(FILTER entries EXCLUDE REGEX "HALIFLOW|haliflow|^(flow_files_|fusion_|parent_|URL$)")
if(entries)
  message(FATAL_ERROR "haliflow left cache entries without its name: ${entries}")
endif()
