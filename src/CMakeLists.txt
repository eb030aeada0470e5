add_library(
  haliflow STATIC
  $<TARGET_OBJECTS:haliflow_runtime>
  copy.cpp
  device.cpp
  flow/endpoint_error.cpp
  flow/engine.cpp
  flow/picture.cpp
  flow/pyramid.cpp
  flow/solver.cpp
  image.cpp
  ingest.cpp
  tvl1/options.cpp
  tvl1/primal_dual.cpp
  tvl1/tvl1.cpp)
add_library(haliflow::haliflow ALIAS haliflow)
target_compile_features(haliflow PUBLIC cxx_std_20)
target_include_directories(haliflow PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(haliflow PRIVATE haliflow_kernels haliflow_runtime_headers)

add_subdirectory(io)
