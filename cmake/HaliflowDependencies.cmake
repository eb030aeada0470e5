# Finds what the build needs. tools/setup installs the pinned wheels of requirements.txt in .venv;
# Halide_ROOT, CUDA_INCLUDE_DIR and PTXAS choose other copies.

file(GLOB site_packages ${PROJECT_SOURCE_DIR}/.venv/lib/python3*/site-packages)
list(TRANSFORM site_packages APPEND /halide/lib64/cmake OUTPUT_VARIABLE halide_wheel)
list(PREPEND CMAKE_PREFIX_PATH ${halide_wheel})
# The GPU schedules rewrite Halide's lowered statements, which change between releases.
find_package(Halide 21.0.0 EXACT REQUIRED COMPONENTS Halide GLOBAL)

find_path(CUDA_INCLUDE_DIR cuda.h REQUIRED HINTS ${site_packages} PATHS /usr/local/cuda
          PATH_SUFFIXES nvidia/cuda_runtime/include include)
find_program(PTXAS ptxas HINTS ${site_packages} PATHS /usr/local/cuda
             PATH_SUFFIXES nvidia/cuda_nvcc/bin bin)

find_package(Threads REQUIRED GLOBAL)
