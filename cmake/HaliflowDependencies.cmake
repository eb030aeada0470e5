# Finds Halide and CUDA's header: where CMake has been pointed, or in the .venv of tools/setup.
# Failing that, it installs the pinned wheels of requirements.txt in the build folder.

# Halide would also look for Python, and so choose one for the enclosing project.
set(CMAKE_DISABLE_FIND_PACKAGE_Halide_Python ON)

macro(haliflow_find_dependencies venv mode)
  file(GLOB site_packages ${venv}/lib/python3*/site-packages)
  # The GPU schedules rewrite Halide's lowered statements, which change between releases.
  find_package(Halide 21.0.0 EXACT ${mode} COMPONENTS Halide HINTS ${site_packages}
               PATH_SUFFIXES halide/lib64/cmake/Halide lib64/cmake/Halide)
  # The system's may be too old.
  find_path(HALIFLOW_CUDA_INCLUDE_DIR cuda.h HINTS ${site_packages}
            PATH_SUFFIXES nvidia/cuda_runtime/include NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
endmacro()

haliflow_find_dependencies(${PROJECT_SOURCE_DIR}/.venv QUIET)
# An installed haliflow compiles only fused expressions, which need no CUDA.
if(NOT Halide_FOUND OR NOT (HALIFLOW_CUDA_INCLUDE_DIR OR PROJECT_NAME STREQUAL "haliflow_fusion"))
  set(wheels ${PROJECT_BINARY_DIR}/wheels)
  message(STATUS "haliflow: installing the wheels of requirements.txt in ${wheels}")
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/install-wheels ${wheels} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "haliflow could not install its build's wheels. That needs python3 with venv "
                        "(apt-get install python3-venv) and a package index. Or set Halide_ROOT to "
                        "Halide 21.0.0, and HALIFLOW_CUDA_INCLUDE_DIR to CUDA 12.4's headers or later.")
  endif()
  haliflow_find_dependencies(${wheels} REQUIRED)
endif()

# For the tests and the tuner.
find_program(HALIFLOW_PTXAS ptxas HINTS ${HALIFLOW_CUDA_INCLUDE_DIR}/../../cuda_nvcc/bin
                                        ${HALIFLOW_CUDA_INCLUDE_DIR}/../bin)
