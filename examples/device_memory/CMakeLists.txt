cmake_minimum_required(VERSION 4.4)
project(device_memory LANGUAGES CXX)

if(NOT TARGET haliflow::haliflow)
  find_package(haliflow 0.1 REQUIRED)
endif()
find_package(CUDAToolkit REQUIRED)

add_executable(haliflow-example-device-memory main.cpp)
target_link_libraries(haliflow-example-device-memory PRIVATE haliflow::haliflow CUDA::cudart)
