add_executable(haliflow-bench array_calls.cpp array_workload.cpp cases.cpp clip_workload.cpp inputs.cpp
                              main.cpp measure.cpp pair_workload.cpp report.cpp results.cpp
                              standard_cases.cpp sweep_cases.cpp table.cpp workload.cpp)
target_link_libraries(haliflow-bench PRIVATE changed_pixels haliflow_program haliflow_runtime_headers
                                             haliflow_scenes)

if(HALIFLOW_WITH_OPENCV)
  # Debian's libopencv-contrib-dev has the headers and libraries, but no CMake package.
  find_path(OPENCV_INCLUDE_DIR opencv2/optflow.hpp PATH_SUFFIXES opencv4)
  find_library(OPENCV_OPTFLOW opencv_optflow)
endif()
if(HALIFLOW_WITH_OPENCV AND OPENCV_INCLUDE_DIR AND OPENCV_OPTFLOW)
  target_sources(haliflow-bench PRIVATE opencv_cpu.cpp opencv_cpu_arrays.cpp)
  target_include_directories(haliflow-bench SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(haliflow-bench PRIVATE ${OPENCV_OPTFLOW})
  foreach(module calib3d core imgproc superres video)
    find_library(OPENCV_${module} opencv_${module} REQUIRED)
    target_link_libraries(haliflow-bench PRIVATE ${OPENCV_${module}})
  endforeach()
  target_compile_definitions(haliflow-bench PRIVATE HALIFLOW_HAS_OPENCV=1)
else()
  target_compile_definitions(haliflow-bench PRIVATE HALIFLOW_HAS_OPENCV=0)
endif()

add_executable(haliflow-python-peer python_peer.cpp)
target_link_libraries(haliflow-python-peer PRIVATE haliflow haliflow_settings)
