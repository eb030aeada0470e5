cmake_minimum_required(VERSION 4.4)
project(flow_files LANGUAGES CXX)

if(NOT TARGET haliflow::haliflow)
  find_package(haliflow 0.1 REQUIRED)
endif()

add_executable(haliflow-example-flow-files main.cpp)
target_link_libraries(haliflow-example-flow-files PRIVATE haliflow::haliflow)
