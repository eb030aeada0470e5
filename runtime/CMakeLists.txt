add_library(haliflow_runtime_headers INTERFACE)
target_link_libraries(haliflow_runtime_headers INTERFACE haliflow_settings Halide::Runtime)
target_include_directories(haliflow_runtime_headers SYSTEM INTERFACE ${HALIFLOW_CUDA_INCLUDE_DIR})

add_library(
  haliflow_runtime OBJECT
  cpu/cpu_backend.cpp
  cpu/thread_pool.cpp
  cuda/cuda_backend.cpp
  cuda/cuda_queue.cpp
  cuda/driver.cpp
  cuda/ptx_edits.cpp
  cuda/graph.cpp
  cuda/tile_shape.cpp
  queue.cpp
  workspace.cpp)
target_link_libraries(haliflow_runtime PRIVATE haliflow_runtime_headers)

file(READ cuda/loop_control.ptx loop_control_ptx)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda/loop_control.ptx)
configure_file(cuda/loop_control.h.in generated/loop_control.h @ONLY)
target_include_directories(haliflow_runtime SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
