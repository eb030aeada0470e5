# pip builds only the Python module, and must not need what the benchmark does.
if(SKBUILD)
  return()
endif()
find_package(nlohmann_json 3.9 REQUIRED)

# The tests score results on public data with it too.
add_library(haliflow_samples STATIC samples.cpp table.cpp)
target_link_libraries(haliflow_samples PUBLIC haliflow haliflow_settings
                                       PRIVATE haliflow_runtime_headers)

# All but main, for its tests.
add_library(haliflow_bench STATIC
  accuracy_cases.cpp array_calls.cpp array_workload.cpp cases.cpp clip_workload.cpp inputs.cpp
  json.cpp kernel_profile.cpp measure.cpp pair_workload.cpp report.cpp results.cpp
  standard_cases.cpp sweep_cases.cpp workload.cpp)
target_link_libraries(haliflow_bench PUBLIC haliflow_samples haliflow_scenes
                      PRIVATE changed_pixels haliflow_runtime_headers nlohmann_json::nlohmann_json)
# Its own code needs little speed, and nlohmann/json is slow to optimise.
target_compile_options(haliflow_bench PRIVATE -O1)
set_property(SOURCE json.cpp PROPERTY COMPILE_DEFINITIONS HALIFLOW_VERSION="${PROJECT_VERSION}")

add_executable(haliflow-bench main.cpp)
target_link_libraries(haliflow-bench PRIVATE haliflow_bench haliflow_program)

# Links all of these modules of OpenCV or none, and sets `found` to say which.
function(link_opencv found)
  set(${found} 0 PARENT_SCOPE)
  if(NOT HALIFLOW_WITH_OPENCV)
    return()
  endif()
  # Debian's libopencv-contrib-dev has the headers and libraries, but no CMake package.
  find_path(OPENCV_INCLUDE_DIR opencv2/optflow.hpp PATH_SUFFIXES opencv4)
  foreach(module ${ARGN})
    find_library(OPENCV_${module} opencv_${module})
    if(NOT OPENCV_${module} OR NOT EXISTS ${OPENCV_INCLUDE_DIR}/opencv2/${module}.hpp)
      return()
    endif()
    list(APPEND libraries ${OPENCV_${module}})
  endforeach()
  target_link_libraries(haliflow-bench PRIVATE ${libraries})
  set(${found} 1 PARENT_SCOPE)
endfunction()

link_opencv(has_opencv optflow calib3d core imgproc superres video)
target_compile_definitions(haliflow-bench PRIVATE HALIFLOW_HAS_OPENCV=${has_opencv})
if(has_opencv)
  link_opencv(has_cuda cudaarithm cudafilters cudaimgproc cudaoptflow cudastereo cudawarping)
  target_sources(haliflow-bench PRIVATE opencv_cpu.cpp opencv_cpu_arrays.cpp opencv_cuda.cpp)
  target_include_directories(haliflow-bench SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  target_compile_definitions(haliflow-bench PRIVATE HALIFLOW_HAS_OPENCV_CUDA=${has_cuda})
endif()

add_executable(haliflow-python-peer python_peer.cpp)
target_link_libraries(haliflow-python-peer PRIVATE haliflow haliflow_settings)
