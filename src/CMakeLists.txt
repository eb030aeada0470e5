add_library(
  haliflow STATIC
  $<TARGET_OBJECTS:haliflow_runtime>
  array/arithmetic.cpp
  array/checker.cpp
  array/filters.cpp
  array/fold.cpp
  array/fused.cpp
  array/launcher.cpp
  array/mixing.cpp
  array/ops.cpp
  array/reductions.cpp
  array/scalars.cpp
  array/table.cpp
  brox/brox.cpp
  brox/options.cpp
  copy.cpp
  device.cpp
  device_port.cpp
  farneback/expansion_pyramid.cpp
  farneback/farneback.cpp
  farneback/iteration.cpp
  farneback/options.cpp
  filter.cpp
  flow/endpoint_error.cpp
  flow/engine.cpp
  flow/options.cpp
  flow/picture.cpp
  flow/pyramid.cpp
  flow/resize.cpp
  flow/solver.cpp
  flow/warper.cpp
  image.cpp
  ingest/gains.cpp
  ingest/grey.cpp
  lanes.cpp
  overlap.cpp
  stereo/csbp.cpp
  stereo/depth.cpp
  stereo/features.cpp
  stereo/options.cpp
  stereo/propagation.cpp
  stereo/refinement.cpp
  stereo/report.cpp
  superres/alignment.cpp
  superres/btvl1.cpp
  superres/options.cpp
  superres/reconstruction.cpp
  superres/window.cpp
  tvl1/options.cpp
  tvl1/primal_dual.cpp
  tvl1/tvl1.cpp
  views.cpp)
add_library(haliflow::haliflow ALIAS haliflow)
# Applications include the public headers in .cu files, and nvcc stops at C++20.
target_compile_features(haliflow INTERFACE cxx_std_20)
target_include_directories(haliflow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(haliflow PRIVATE haliflow_kernels $<BUILD_INTERFACE:haliflow_runtime_headers>)
target_precompile_headers(haliflow PRIVATE <algorithm> <cmath> <filesystem> <functional> <iomanip>
                                           <memory> <mutex> <optional> <sstream> <vector>)
add_dependencies(haliflow haliflow_kernel_digest)
# The public headers make their own declarations visible.
set_target_properties(haliflow haliflow_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                           VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(extract)
add_subdirectory(io)
