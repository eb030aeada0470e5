cmake_minimum_required(VERSION 4.4)
project(fusion LANGUAGES CXX)

if(NOT TARGET haliflow::haliflow)
  find_package(haliflow 0.1 REQUIRED)
endif()

haliflow_add_fused(changed_pixels changed_pixels.cpp TYPE u8 RESULT sum)
haliflow_add_fused(faded faded.cpp TYPE u8)

add_executable(haliflow-example-fusion main.cpp)
target_link_libraries(haliflow-example-fusion PRIVATE changed_pixels faded)
