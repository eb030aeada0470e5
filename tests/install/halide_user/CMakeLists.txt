# An application with Halide pipelines of its own. KIND is static or shared.
cmake_minimum_required(VERSION 4.4)
project(halide_user LANGUAGES CXX)

find_package(Halide REQUIRED COMPONENTS Halide)
add_halide_generator(generate_doubled SOURCES doubled.cpp)
add_halide_library(doubled FROM generate_doubled)

find_package(haliflow REQUIRED COMPONENTS ${KIND})
add_executable(halide_user main.cpp)
# haliflow comes first, so its symbols would win any clash.
target_link_libraries(halide_user PRIVATE haliflow::haliflow doubled Halide::Halide)
